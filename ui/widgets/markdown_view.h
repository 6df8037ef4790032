#pragma once

#include "ui/render/theme.h"

#include <QTextBrowser>

namespace opscope {

/// Markdown without HTML, in a theme's colours. It follows no link and reads no file by itself.
class MarkdownView : public QTextBrowser {
    Q_OBJECT

public:
    MarkdownView();

    void present(const QString& markdown, const Theme& theme);
    /// As they are written. A block of query is one too: "query:" and its text.
    const QStringList& links() const { return links_; }

    QVariant loadResource(int type, const QUrl& name) override;

signals:
    void linkChosen(const QString& link);

protected:
    /// Null if it may not or cannot be shown.
    virtual QImage picture(const QUrl& name) const = 0;
    /// What a link's tooltip says. With nothing to say, it is no link.
    virtual QString purposeOf(const QString& link) const { return link; }

    void resizeEvent(QResizeEvent* event) override;

private:
    void styleBlock(const QTextBlock& block, const Theme& theme);
    void styleText(const QTextBlock& block, const Theme& theme);
    void styleTables(const Theme& theme);
    void fitPictures();

    QStringList links_;
    /// The width that the pictures were last scaled for.
    int fittedWidth_ = 0;
};

} // namespace opscope
