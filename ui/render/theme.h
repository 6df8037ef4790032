#pragma once

#include "core/diagram/operator_family.h"
#include "ui/render/ink.h"

#include <QColor>

#include <array>

namespace opscope {

struct Theme {
    static const Theme& light();
    static const Theme& dark();
    /// For print without colour, where the badges tell roles and labels apart.
    static const Theme& grey();

    bool isDark = false;
    QColor canvas;
    /// The window around the canvas.
    QColor chrome;
    QColor card;
    QColor border;
    QColor text;
    QColor mutedText;
    QColor wire;
    QColor groupFill;
    QColor groupBorder;
    QColor pill;
    QColor accent;
    QColor error;
    QColor warning;
    /// Told apart with any kind of colour vision; the badges say the same in words.
    QColor start;
    QColor relay;
    QColor end;
    QColor badgeText;
    std::array<QColor, familyCount> families;
    std::array<QColor, paletteSize> palette;

    QColor colorOf(Family family) const { return families[static_cast<std::size_t>(family)]; }
    QColor colorOf(Ink ink) const;
    /// For what is not part of a match. The colours of text keep enough of themselves to be read.
    QColor dimmed(const QColor& color) const;
    /// For a match other than the current one.
    QColor setAside(const QColor& color) const;
};

/// `share` of `color`, the rest `ground`. Unlike transparency, this prints the same everywhere.
QColor mixed(const QColor& color, const QColor& ground, double share);

} // namespace opscope
