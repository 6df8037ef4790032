#pragma once

#include "core/compose/pattern_draft.h"
#include "ui/document/view_session.h"
#include "ui/render/typography.h"

#include <QWidget>

namespace opscope {

/// A pattern as boxes and arrows.
struct Drawing {
    struct Box {
        /// As a query spells them. They are written in place of `text`, and give the box its colour.
        std::vector<std::string> types;
        std::string text;
        bool isOperator = false;
        std::string label;
        Ink ink = Ink::None;
        /// What a click on it selects.
        PiecePath piece;
    };

    std::vector<Box> boxes;
    /// From producer to consumer, by place in `boxes`.
    std::vector<std::pair<std::size_t, std::size_t>> edges;
};

/// One of the trees of a `find` or `repeat`. A label that stands alone several times is one box.
Drawing drawingOf(Query& query, std::size_t tree);

/// A small drawing of the pattern being edited. It is too small to be worth a Graphviz process per keystroke.
class PatternSketch : public QWidget {
    Q_OBJECT

public:
    explicit PatternSketch(const ViewSession& view);

    const Drawing& drawing() const { return drawing_; }
    void setDrawing(Drawing drawing, PiecePath marked = {});

signals:
    void pieceClicked(const opscope::PiecePath& piece);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void arrange();
    QTransform toScreen() const;
    void paintEdge(QPainter& painter, std::size_t from, std::size_t to) const;
    void paintBox(QPainter& painter, std::size_t place) const;

    const ViewSession& view_;
    Typography fonts_;
    Drawing drawing_;
    PiecePath marked_;
    std::vector<QRectF> rects_;
    QRectF bounds_;
    double scale_ = 1;
    bool isTopDown_ = true;
};

} // namespace opscope
