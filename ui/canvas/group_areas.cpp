#include "ui/canvas/group_areas.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace opscope {
namespace {

/// The innermost group that a box is drawn in; none for an input or an output.
GroupId groupAround(const Scene& scene, std::uint32_t box) {
    const Diagram::Box& shown = scene.diagram().boxes[box];
    if (shown.group)
        return scene.outline()[shown.group].parent;
    return shown.node ? scene.outline().groupOf[shown.node.index] : GroupId();
}

} // namespace

std::vector<GroupId> groupsInView(const Scene& scene, const QRectF& area) {
    // This is asked at every move of the camera, so a sample has to do.
    constexpr std::size_t mostAsked = 256;
    const Outline& outline = scene.outline();
    const std::vector<std::uint32_t> boxes = scene.boxesIn(area);
    std::map<GroupId, double> weights;
    double total = 0;
    for (std::size_t place = 0; place < boxes.size(); place += boxes.size() / mostAsked + 1) {
        const QPointF off = scene.cardRect(boxes[place]).center() - area.center();
        // The nearer to the middle, the more a box counts.
        const double weight = std::max(
            1 - 2 * std::max(std::abs(off.x()) / area.width(), std::abs(off.y()) / area.height()), 0.05);
        GroupId group = groupAround(scene, boxes[place]);
        total += group ? weight : 0;
        for (; group; group = outline[group].parent)
            weights[group] += weight;
    }
    std::vector<GroupId> groups;
    for (const auto& [group, weight] : weights) {
        if (2 * weight > total && outline[group].parent)
            groups.push_back(group);
    }
    std::ranges::sort(groups, {}, [&](GroupId group) { return outline[group].depth; });
    // Between its boxes, a frame is all there is to see.
    if (boxes.empty()) {
        for (const std::uint32_t frame : scene.framesIn({area.center(), QSizeF(0, 0)}))
            groups.push_back(scene.diagram().frames[frame].group);
    }
    return groups;
}

GroupAreas::GroupAreas(const Scene& scene) : areas_(scene.outline().groups.size()) {
    const Outline& outline = scene.outline();
    const Diagram& diagram = scene.diagram();
    for (std::uint32_t box = 0; box < diagram.boxes.size(); ++box) {
        const Diagram::Box& shown = diagram.boxes[box];
        // Shape arithmetic is often placed far from the rest of its module.
        if (shown.group)
            areas_[shown.group.index] = {.rect = scene.cardRect(box), .box = box};
        else if (shown.node && !outline.traits.isShapeArithmetic[shown.node.index])
            areas_[outline.groupOf[shown.node.index].index].rect |= scene.cardRect(box);
    }
    for (std::uint32_t frame = 0; frame < diagram.frames.size(); ++frame)
        areas_[diagram.frames[frame].group.index] = {.rect = scene.frameRect(frame), .frame = frame};
    const std::vector<GroupId> downward = outline.downward();
    for (const GroupId id : std::views::reverse(downward)) {
        if (const GroupId parent = outline[id].parent)
            areas_[parent.index].rect |= areas_[id.index].rect;
    }
}

} // namespace opscope
