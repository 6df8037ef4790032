#pragma once

#include "ui/document/document.h"

#include <QTabBar>

namespace opscope {

/// A window's documents, each with a tab that names its model. With one document the bar is hidden.
class Tabs : public QTabBar {
    Q_OBJECT

public:
    Tabs();

    void add(Document& document);
    void remove(Document& document);
    void bringUp(Document& document) { setCurrentIndex(placeOf(document)); }
    /// To the next or previous tab, around the ends.
    void step(bool forward) { setCurrentIndex((currentIndex() + (forward ? 1 : count() - 1)) % count()); }

    /// From left to right.
    std::vector<Document*> documents() const;
    Document& current() const { return at(currentIndex()); }
    bool holds(const Document& document) const { return placeOf(document) >= 0; }

signals:
    void closeRequested(opscope::Document& document);

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    Document& at(int place) const { return *tabData(place).value<Document*>(); }
    int placeOf(const Document& document) const;
    void updateTitles();
};

/// "bert.onnx", with a star while it has edits that no file holds; empty without a model.
QString modelTitleOf(const Document& document);

} // namespace opscope
