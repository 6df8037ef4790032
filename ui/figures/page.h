#pragma once

#include "ui/render/overlay.h"
#include "ui/render/theme.h"

namespace opscope {

/// A scene with what is lit in it.
struct Picture {
    ScenePtr scene;
    Overlay overlay;
    /// In scene coordinates; without it, all of the scene with a margin.
    std::optional<QRectF> area;
    /// Written above it.
    QString title;

    QRectF extent() const;
};

struct LegendEntry {
    QString text;
    QColor color;
};

/// What goes into one file, or on one page of a PDF: pictures in a grid, with a legend and a caption beneath.
struct Page {
    std::vector<Picture> pictures;
    const Theme* theme = &Theme::light();
    bool isTransparent = false;
    std::vector<LegendEntry> legend;
    /// Prose, and beneath it the query's text.
    QString caption;
    QString code;
    /// Room is kept for so many lines of caption, so that the pages of a series have one size.
    int captionLines = 0;
    /// Why the answer that is shown is incomplete.
    QString warning;

    QSizeF size() const;
    /// With its top left corner at the origin.
    void paint(QPainter& painter) const;
};

} // namespace opscope
