#include "ui/canvas/match_spots.h"

#include <algorithm>

namespace opscope {
namespace {

/// By graph: the boxes of the nodes that call it or have it as a body, however indirectly.
std::vector<std::vector<std::uint32_t>> boxesLeadingToGraphs(const Scene& scene) {
    const Model& model = scene.model();
    std::vector<std::vector<std::uint32_t>> boxes(model.graphs.size());
    if (model.graphs.size() == 1 || scene.composition().view.only)
        return boxes;
    for (const NodeId node : model[scene.composition().view.graph].nodes) {
        const std::uint32_t box = scene.boxOf(node);
        std::vector<GraphId> below = box == noIndex ? std::vector<GraphId>() : model.graphsBelow(node);
        while (!below.empty()) {
            const Graph& graph = model[below.back()];
            below.pop_back();
            std::vector<std::uint32_t>& known = boxes[graph.id.index];
            if (!known.empty() && known.back() == box)
                continue;
            known.push_back(box);
            for (const NodeId inner : graph.nodes)
                std::ranges::copy(model.graphsBelow(inner), std::back_inserter(below));
        }
    }
    return boxes;
}

/// How far a box lies beyond the area to the side, and above or below; negative for left and up.
QPointF gapBetween(const QRectF& area, const QRectF& box) {
    return {std::max(box.left() - area.right(), 0.0) + std::min(box.right() - area.left(), 0.0),
            std::max(box.top() - area.bottom(), 0.0) + std::min(box.bottom() - area.top(), 0.0)};
}

bool isInSight(const MatchSpots::Sight& sight, const QRectF& box) {
    return sight.area.intersects(box) && std::ranges::none_of(sight.covers, [&](const QRectF& cover) {
               return cover.contains(box & sight.area);
           });
}

MatchSpots::Way wayOf(const QPointF& gap) {
    if (std::abs(gap.x()) > std::abs(gap.y()))
        return gap.x() < 0 ? MatchSpots::Way::Left : MatchSpots::Way::Right;
    return gap.y() < 0 ? MatchSpots::Way::Up : MatchSpots::Way::Down;
}

} // namespace

MatchSpots::MatchSpots(ScenePtr scene, std::shared_ptr<const Answer> answer)
    : scene_(std::move(scene)), answer_(std::move(answer)) {
    const std::vector<std::vector<std::uint32_t>> leading = boxesLeadingToGraphs(*scene_);
    std::vector<std::pair<std::uint32_t, std::uint32_t>> entries;
    std::vector<std::uint32_t> lastSpotOf(scene_->diagram().boxes.size(), noIndex);
    const auto addSpot = [&](std::span<const NodeId> nodes) {
        const std::uint32_t spot = nextIndex(bounds_);
        QRectF bounds;
        for (const NodeId node : nodes) {
            const std::uint32_t own = scene_->boxOf(node);
            for (const std::uint32_t box :
                 own != noIndex ? std::span(&own, 1) : leading[scene_->model()[node].graph.index]) {
                if (scene_->cardRect(box).isNull() || std::exchange(lastSpotOf[box], spot) == spot)
                    continue;
                entries.emplace_back(spot, box);
                bounds |= scene_->cardRect(box);
            }
        }
        if (!bounds.isNull())
            bounds_.push_back(bounds);
    };
    if (answer_->matches() != nullptr) {
        for (const Match& match : answer_->matches()->list)
            addSpot(match.nodes.empty() ? std::span(&match.root, 1) : match.nodes);
    } else {
        for (const NodeId& node : answer_->nodes())
            addSpot({&node, 1});
    }
    boxes_ = {bounds_.size(), entries};
}

QRectF MatchSpots::nearestBox(std::size_t spot, const QRectF& area) const {
    return scene_->cardRect(std::ranges::min(boxes_[spot], {}, [&](std::uint32_t box) {
        return gapBetween(area, scene_->cardRect(box)).manhattanLength();
    }));
}

MatchSpots::Count MatchSpots::count(const Sight& sight) const {
    Count count;
    std::array<double, allWays.size()> shortest{};
    for (std::size_t spot = 0; spot < bounds_.size(); ++spot) {
        const bool surrounds = bounds_[spot].intersects(sight.area);
        if (surrounds && std::ranges::any_of(boxes_[spot], [&](std::uint32_t box) {
                return isInSight(sight, scene_->cardRect(box));
            })) {
            ++count.inView;
            continue;
        }
        const QPointF gap = gapBetween(sight.area, surrounds ? nearestBox(spot, sight.area) : bounds_[spot]);
        const auto way = static_cast<std::size_t>(wayOf(gap));
        if (count.beyond[way].count++ == 0 || gap.manhattanLength() < shortest[way]) {
            shortest[way] = gap.manhattanLength();
            count.beyond[way].nearest = spot;
        }
    }
    return count;
}

QRectF MatchSpots::partToShow(std::size_t spot, const QRectF& area) const {
    const QRectF& whole = bounds_[spot];
    return whole.width() <= area.width() && whole.height() <= area.height() ? whole : nearestBox(spot, area);
}

} // namespace opscope
