#pragma once

#include "ui/document/document.h"
#include "ui/figures/page.h"

#include <QLabel>

namespace opscope {

/// The picture of a page, whose boxes can be renamed, given notes and hidden.
class FigurePreview : public QLabel {
    Q_OBJECT

public:
    explicit FigurePreview(Document& document);

    void present(Page page, const QImage& image);
    /// In place of the picture.
    void say(const QString& text);
    /// Null while there is no picture.
    const Page* page() const { return page_ ? &*page_ : nullptr; }
    /// What a point of this widget shows.
    Hit hitAt(const QPoint& point) const { return pictureAndHitAt(point).second; }

protected:
    void contextMenuEvent(QContextMenuEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    std::pair<std::size_t, Hit> pictureAndHitAt(const QPoint& point) const;
    std::optional<Referent> referentAt(const QPoint& point) const;

    Document& document_;
    std::optional<Page> page_;
};

} // namespace opscope
