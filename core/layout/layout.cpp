#include "core/layout/layout.h"

#include "core/layout/whole_geometry.h"

#include <algorithm>
#include <chrono>

namespace opscope {
namespace {

using Clock = std::chrono::steady_clock;

/// A layout that is done sooner than this is shown whole. Later previews come ever more rarely.
constexpr std::chrono::milliseconds firstPreviewDelay{60};
/// A request with more vertices than this takes long.
constexpr std::size_t slowRequest = 5000;

class Layout {
public:
    Layout(const Sketch& sketch, const DotSolver& solve, const Control& control,
           const std::function<void(Geometry)>& preview)
        : sketch_(sketch), solve_(solve), control_(control), preview_(preview) {}

    Result<Geometry> run() {
        for (Level& level : levelsOf(sketch_))
            levels_.emplace_back(std::move(level));
        // A frame's size is known once its inside is laid out, so the deepest go first.
        std::vector<std::vector<std::size_t>> byDepth(1, {0});
        std::vector<std::size_t> depths(levels_.size());
        for (std::size_t frame = 0; frame < sketch_.frames.size(); ++frame) {
            const std::size_t depth = depths[frame + 1] = depths[sketch_.frames[frame].parent + 1U] + 1;
            byDepth.resize(std::max(byDepth.size(), depth + 1));
            byDepth[depth].push_back(frame + 1);
        }
        for (; !byDepth.empty(); byDepth.pop_back()) {
            if (control_.stopped())
                return cancelled();
            if (const Result<void> solved = solveLevels(byDepth.back()); !solved)
                return errorOf(solved);
        }
        return wholeGeometry(sketch_, levels_);
    }

private:
    void settle(std::size_t level) {
        levels_[level].settle(sketch_.flow, level > 0 ? sketch_.frames[level - 1].titleSize : Extent(),
                              levels_);
    }

    /// The rank of the top level that holds the urgent box.
    std::uint32_t urgentRank() const {
        if (sketch_.urgentBox == noIndex)
            return 0;
        Level::Item wanted{Level::Item::Kind::Box, sketch_.urgentBox};
        for (std::uint32_t frame = sketch_.boxes[sketch_.urgentBox].frame; frame != noIndex;
             frame = sketch_.frames[frame].parent)
            wanted = {Level::Item::Kind::Frame, frame};
        return std::ranges::find_if(levels_.front().level.items,
                                    [&](const Level::Item& item) {
                                        return item.kind == wanted.kind && item.subject == wanted.subject;
                                    })
            ->rank;
    }

    Result<void> solveLevels(const std::vector<std::size_t>& indices) {
        std::vector<Slice*> slices;
        for (const std::size_t index : indices) {
            levels_[index].prepare(sketch_, levels_);
            for (Slice& slice : levels_[index].slices)
                slices.push_back(&slice);
        }
        const bool isTop = indices.front() == 0;
        if (isTop) {
            std::ranges::stable_sort(slices, {}, [rank = urgentRank()](const Slice* slice) {
                return rank < slice->firstRank ? slice->firstRank - rank
                                               : rank - std::min(rank, slice->endRank - 1);
            });
        }
        std::vector<SlicePiece*> pieces;
        std::vector<const DotRequest*> requests;
        for (Slice* slice : slices) {
            for (SlicePiece& piece : slice->pieces) {
                pieces.push_back(&piece);
                requests.push_back(&piece.request);
            }
        }

        // A preview can only be made when a reply comes. With a large request that may be long in coming, so
        // the first preview is then not delayed.
        const bool willTakeLong = std::ranges::any_of(
            requests, [](const DotRequest* request) { return request->widths.size() > slowRequest; });
        const Clock::time_point started = Clock::now();
        Clock::duration previewDelay = willTakeLong ? Clock::duration() : firstPreviewDelay;
        std::size_t delivered = 0;
        Result<void> solved = solve_(requests, [&](std::size_t request, const DotReply& reply) {
            pieces[request]->reply = reply;
            control_.report("Laying out",
                            static_cast<double>(++delivered) / static_cast<double>(pieces.size()));
            if (isTop && preview_ && delivered < pieces.size() && Clock::now() - started >= previewDelay &&
                slices.front()->isSolved()) {
                settle(0);
                preview_(wholeGeometry(sketch_, levels_));
                previewDelay = 2 * (Clock::now() - started) + 4 * firstPreviewDelay;
            }
        });
        for (std::size_t place = 0; solved && place < indices.size(); ++place)
            settle(indices[place]);
        return solved;
    }

    const Sketch& sketch_;
    const DotSolver& solve_;
    const Control& control_;
    const std::function<void(Geometry)>& preview_;
    std::vector<PlacedLevel> levels_;
};

} // namespace

Result<Geometry> layOut(const Sketch& sketch, const DotSolver& solve, const Control& control,
                        const std::function<void(Geometry)>& preview) {
    return Layout(sketch, solve, control, preview).run();
}

} // namespace opscope
