#pragma once

#include "core/trace/trace.h"
#include "ui/figures/picture_formats.h"
#include "ui/render/colouring.h"

namespace opscope {

class LayoutEngine;

/// What the export dialog and `render` let one choose.
struct FigureOptions {
    enum class Scope : std::uint8_t {
        WholeGraph,
        VisiblePart,
        AllMatches,
        Picked,
        EachMatch,
        ContactSheet,
        Steps
    };

    Scope scope = Scope::WholeGraph;
    /// The nodes up to so many steps from a match that is drawn alone.
    std::uint32_t context = 0;
    /// Of matches or steps.
    std::size_t most = 100;
    Style style;
    const Theme* theme = &Theme::light();
    bool isTransparent = false;
    bool hasLegend = false;
    bool hasCaption = false;
    /// Without one, usualScale().
    std::optional<double> scale;
};

/// What there is to draw. Each scope needs only its own.
struct FigureSource {
    RevisionPtr revision;
    std::shared_ptr<LayoutEngine> engine;
    /// For the whole graph: its folding, and what is lit in it.
    View view;
    Colouring colouring;
    Picture visiblePart;
    std::shared_ptr<const Answer> answer;
    std::optional<Pick> pick;
    std::shared_ptr<const Trace> trace;
    QString queryText;
    /// The revision's model at other sizes, if any.
    ModelPtr sized;
};

/// The pages of one export. It is for one thread, and its calls block.
class Figures {
public:
    static Result<Figures> prepare(FigureSource source, const FigureOptions& options,
                                   const Control& control = {});

    std::size_t pageCount() const;
    /// Whether `most` leaves matches or steps out.
    bool isCutShort() const { return isCutShort_; }
    /// Of what save() has written.
    double smallestScale() const { return smallestScale_; }
    Result<Page> page(std::size_t place);

    /// Writes all files or none, and gives their paths. A series is numbered, but steps make one PDF.
    Result<std::vector<std::filesystem::path>> save(const std::filesystem::path& path, PictureFormat format);
    /// Where save() puts that page.
    std::filesystem::path pathOf(const std::filesystem::path& path, PictureFormat format,
                                 std::size_t place) const;

private:
    using Scope = FigureOptions::Scope;

    Figures(FigureSource source, const FigureOptions& options, Control control);

    Result<void> listPicks();
    Result<ScenePtr> layOut(const View& view);
    Result<Picture> pictureOf(const Pick& pick);
    Result<Picture> pictureOfStep(std::size_t place);
    Result<std::vector<Picture>> picturesOn(std::size_t place);
    std::vector<LegendKey> keys() const;
    QString titleOf(const Pick& pick) const;

    FigureSource source_;
    FigureOptions options_;
    Control control_;
    std::vector<Pick> picks_;
    /// All steps are drawn on it.
    ScenePtr traceScene_;
    bool isCutShort_ = false;
    double smallestScale_ = 1;
};

} // namespace opscope
