#pragma once

#include "core/base/result.h"
#include "core/diagram/style.h"

namespace opscope {

constexpr double pointsPerMillimetre = 72 / 25.4;
constexpr double smallestSheetMillimetres = 20;
constexpr double largestSheetMillimetres = 5000;

/// The size that a figure is made for.
struct Sheet {
    /// As sheetCalled() takes it.
    std::string name;
    Extent points;
    /// It ends where the figure does, at `points.height` at the latest.
    bool isHeightFree = false;

    bool operator==(const Sheet&) const = default;
};

/// "slide", "a4", "letter", "column", or a width and a height in millimetres, as in "160x90".
Result<Sheet> sheetCalled(std::string_view name);

/// What the export dialog and `render` let one choose.
struct FigureOptions {
    enum class Scope : std::uint8_t {
        WholeGraph,
        Selection,
        VisiblePart,
        AllMatches,
        Picked,
        EachMatch,
        ContactSheet,
        Steps
    };
    enum class Colours : std::uint8_t { Light, Dark, Grey };

    Scope scope = Scope::WholeGraph;
    /// The whole graph, or one selected module, is folded anew so that it fits one page.
    bool isOverview = false;
    /// The nodes up to so many steps from a match that is drawn alone.
    std::uint32_t context = 0;
    /// Of matches, panels or steps.
    std::size_t most = 100;
    Style style;
    Adornments adornments;
    std::optional<Sheet> sheet;
    /// On a sheet, the flow is the one that fills it best, and not that of `style`.
    bool picksFlow = true;
    Colours colours = Colours::Light;
    bool isTransparent = false;
    bool hasLegend = false;
    bool hasCaption = false;
    /// Without one, what is usual for the format.
    std::optional<double> scale;

    /// Whether there is nothing to draw unless the query matches.
    bool needsMatches() const { return scope >= Scope::AllMatches && scope != Scope::Steps; }
    bool operator==(const FigureOptions&) const = default;
};

} // namespace opscope
