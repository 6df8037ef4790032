#include "core/layout/whole_geometry.h"

#include "core/layout/wiring.h"

#include <algorithm>

namespace opscope {
namespace {

using Kind = Level::Item::Kind;

class Assembler {
public:
    Assembler(const Sketch& sketch, std::span<const PlacedLevel> levels)
        : sketch_(sketch), levels_(levels), origins_(levels.size()) {
        geometry_.boxes.resize(sketch.boxes.size());
        geometry_.frames.resize(sketch.frames.size());
        geometry_.frameAnchors.resize(sketch.frames.size());
    }

    Geometry run() {
        origins_.front() = Point();
        for (std::size_t index = 0; index < levels_.size(); ++index) {
            if (const std::optional<Point> origin = origins_[index]) {
                placed_ = &levels_[index];
                origin_ = *origin;
                addItems();
                addWires();
            }
        }
        origin_ = {};
        geometry_.bounds = turned(levels_.front().bounds);
        geometry_.linkWires = {sketch_.links.size(), linkWires_};
        geometry_.complete = std::ranges::all_of(levels_.front().slices, &Slice::isSolved);
        return std::move(geometry_);
    }

private:
    Rect turned(const Rect& rect) const {
        const Rect moved{rect.x + origin_.x, rect.y + origin_.y, rect.width, rect.height};
        return sketch_.flow == Flow::TopDown ? moved : Rect{moved.y, moved.x, moved.height, moved.width};
    }

    void addItems() {
        stubOf_.assign(placed_->level.items.size(), noIndex);
        for (std::uint32_t index = 0; index < placed_->level.items.size(); ++index) {
            const Level::Item& item = placed_->level.items[index];
            if (!placed_->isPlaced(index))
                continue;
            const Rect rect = turned(placed_->rectOf(index));
            if (item.kind == Kind::Box) {
                geometry_.boxes[item.subject] = rect;
            } else if (item.kind == Kind::Frame) {
                geometry_.frames[item.subject] = rect;
                const Point inner = placed_->originOf(index, levels_);
                origins_[item.subject + 1] = Point{origin_.x + inner.x, origin_.y + inner.y};
                const Rect anchor = turned({inner.x, inner.y});
                geometry_.frameAnchors[item.subject] = {anchor.x, anchor.y};
            } else if (item.kind == Kind::SourceStub || item.kind == Kind::TargetStub) {
                stubOf_[index] = nextIndex(geometry_.stubs);
                geometry_.stubs.push_back({.rect = rect,
                                           .isAtSource = item.kind == Kind::SourceStub,
                                           .hasManySources = item.hasManySources});
            }
        }
    }

    void addWires() {
        const Level& level = placed_->level;
        const std::vector<ArcWires> wires = runWires(sketch_, *placed_, levels_, origin_, geometry_);
        for (const auto& [link, arc] : level.linkArcs) {
            for (const std::uint32_t wire : {wires[arc].leaving, wires[arc].merging}) {
                if (wire != noIndex)
                    linkWires_.emplace_back(link, wire);
            }
            for (const std::uint32_t index : {stubOf_[level.arcs[arc].from], stubOf_[level.arcs[arc].to]}) {
                if (index == noIndex)
                    continue;
                Geometry::Stub& stub = geometry_.stubs[index];
                if (stub.linkCount++ == 0) {
                    stub.link = link;
                    stub.wire = wires[arc].leaving;
                }
            }
        }
    }

    const Sketch& sketch_;
    std::span<const PlacedLevel> levels_;
    std::vector<std::optional<Point>> origins_;
    Geometry geometry_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> linkWires_;

    // Of the level being added.
    const PlacedLevel* placed_ = nullptr;
    Point origin_;
    std::vector<std::uint32_t> stubOf_;
};

} // namespace

Geometry wholeGeometry(const Sketch& sketch, std::span<const PlacedLevel> levels) {
    return Assembler(sketch, levels).run();
}

} // namespace opscope
