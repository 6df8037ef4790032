#pragma once

#include "ui/figures/page.h"

namespace opscope {

/// A page's title, and its foot: the legend and the caption. The foot is painted from its own top.
class PageTexts {
public:
    PageTexts(const Page& page, double width, double margin);

    /// Each is 0 if there is nothing.
    double headHeight() const { return headHeight_; }
    double footHeight() const { return footHeight_; }
    bool hasCaption() const { return !caption_.empty(); }
    /// Endless if there is none.
    double smallestText() const;

    void paintTitle(QPainter& painter, const Theme& theme) const;
    void paintLegend(QPainter& painter, const Theme& theme) const;
    void paintCaption(QPainter& painter, const Theme& theme) const;

private:
    struct Line {
        QPointF baseline;
        QString text;
        QFont font;
    };

    static void paintLines(QPainter& painter, const std::vector<Line>& lines, const Theme& theme);
    void placeLegend(const QFont& font);
    void placeCaption(const QString& text, const QFont& font);

    const Page& page_;
    double width_;
    double margin_;
    double headHeight_ = 0;
    double footHeight_ = 0;
    std::vector<Line> title_;
    std::vector<QRectF> swatches_;
    std::vector<Line> legend_;
    std::vector<Line> caption_;
};

} // namespace opscope
