#include "ui/canvas/edge_stepper.h"

#include <algorithm>

namespace opscope {
namespace {

/// From left to right, or from top to bottom where the flow goes right.
std::vector<std::uint32_t> neighboursOf(const Scene& scene, std::uint32_t box, bool downstream) {
    std::vector<std::uint32_t> boxes;
    for (const Diagram::Link& link : scene.diagram().links) {
        const std::uint32_t other = downstream ? link.to : link.from;
        if ((downstream ? link.from : link.to) == box && !scene.cardRect(other).isNull())
            boxes.push_back(other);
    }
    std::ranges::sort(boxes, {}, [&](std::uint32_t one) {
        const QPointF centre = scene.cardRect(one).center();
        return std::pair(scene.isTopDown() ? centre.x() : centre.y(), one);
    });
    boxes.erase(std::unique(boxes.begin(), boxes.end()), boxes.end());
    return boxes;
}

std::uint32_t nearest(const Scene& scene, std::uint32_t box, const std::vector<std::uint32_t>& among) {
    return among.empty() ? noIndex : std::ranges::min(among, {}, [&](std::uint32_t other) {
        return (scene.cardRect(other).center() - scene.cardRect(box).center()).manhattanLength();
    });
}

} // namespace

std::uint32_t EdgeStepper::step(const Scene& scene, const Item& item, EdgeStep step) {
    if (at_ == noIndex || scene.itemOf(at_) != item) {
        at_ = scene.boxOf(item);
        from_ = noIndex;
    }
    if (at_ == noIndex)
        return noIndex;
    if (step == EdgeStep::Downstream || step == EdgeStep::Upstream) {
        const bool downstream = step == EdgeStep::Downstream;
        const bool goesBack = from_ != noIndex && downstream != wentDownstream_;
        const std::uint32_t next =
            goesBack ? from_ : nearest(scene, at_, neighboursOf(scene, at_, downstream));
        if (next != noIndex) {
            from_ = std::exchange(at_, next);
            wentDownstream_ = downstream;
        }
        return next;
    }
    if (from_ == noIndex) {
        from_ = nearest(scene, at_, neighboursOf(scene, at_, false));
        wentDownstream_ = true;
    }
    const std::vector<std::uint32_t> branches = neighboursOf(scene, from_, wentDownstream_);
    const auto place = static_cast<std::size_t>(std::ranges::find(branches, at_) - branches.begin());
    if (place == branches.size())
        return noIndex;
    at_ = branches[(place + (step == EdgeStep::NextBranch ? 1 : branches.size() - 1)) % branches.size()];
    return at_;
}

} // namespace opscope
