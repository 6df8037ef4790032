#include "ui/render/overlay.h"

#include <unordered_map>

namespace opscope {

Overlay::Overlay(const Scene& scene, const Walk& walk, const Path& path) {
    if (walk.opset().empty())
        return;
    dimAll(scene);
    const Emphasis emphasis = path.empty() ? Emphasis::Lit : Emphasis::Aside;
    for (const NodeId node : walk.opset()) {
        roles_[node.index] = walk.roles(node);
        markNode(scene, node, emphasis);
    }
    markLinks(scene, emphasis,
              [&](NodeId producer, NodeId consumer) { return walk.joins(producer, consumer); });
    if (!path.empty())
        markPath(scene, path);
    countHeld(scene, walk.opset());
}

Overlay::Overlay(const Scene& scene, const Path& path) {
    dimAll(scene);
    markPath(scene, path);
    countHeld(scene, path);
}

void Overlay::dimAll(const Scene& scene) {
    const Diagram& diagram = scene.diagram();
    boxes_.assign(diagram.boxes.size(), {Emphasis::Dimmed});
    wires_.assign(scene.geometry().wires.size(), Emphasis::Dimmed);
    links_.assign(diagram.links.size(), Emphasis::Dimmed);
    outlets_.assign(diagram.boxes.size(), Emphasis::Dimmed);
    roles_.resize(scene.model().nodes.size());
    if (!scene.figure().view.only)
        return;
    // Where the match is shown alone, the values at its boundary are part of the picture.
    for (std::size_t box = 0; box < boxes_.size(); ++box) {
        if (diagram.boxes[box].value)
            boxes_[box].emphasis = outlets_[box] = Emphasis::Plain;
    }
    for (std::uint32_t link = 0; link < links_.size(); ++link) {
        if (!diagram.boxes[diagram.links[link].from].value && !diagram.boxes[diagram.links[link].to].value)
            continue;
        links_[link] = Emphasis::Plain;
        scene.forEachWire(link, [&](std::uint32_t wire) {
            return std::exchange(wires_[wire], Emphasis::Plain) != Emphasis::Plain;
        });
        outlets_[diagram.links[link].from] = Emphasis::Plain;
    }
}

void Overlay::markPath(const Scene& scene, const Path& path) {
    std::unordered_map<std::uint32_t, std::size_t> places;
    for (std::size_t place = 0; place < path.size(); ++place) {
        const bool isLast = place + 1 == path.size();
        roles_[path[place].index] = {place == 0, place > 0 && !isLast, place > 0 && isLast};
        markNode(scene, path[place], Emphasis::Lit);
        places.emplace(path[place].index, place);
    }
    markLinks(scene, Emphasis::Lit, [&](NodeId producer, NodeId consumer) {
        const auto from = places.find(producer.index);
        const auto to = from == places.end() ? from : places.find(consumer.index);
        return to != places.end() && (from->second + 1 == to->second || to->second + 1 == from->second);
    });
}

void Overlay::markNode(const Scene& scene, NodeId node, Emphasis emphasis) {
    const std::uint32_t box = scene.diagram().boxOf[node.index];
    if (box == noIndex)
        return;
    boxes_[box].emphasis = emphasis;
    if (scene.diagram().boxes[box].node == node)
        boxes_[box].roles = roles_[node.index];
}

void Overlay::markLinks(const Scene& scene, Emphasis emphasis,
                        const std::function<bool(NodeId, NodeId)>& joins) {
    for (const Diagram::Edge& edge : scene.diagram().edges) {
        const NodeId producer = scene.model()[edge.value].producer;
        if (!producer || !edge.consumer || !joins(producer, edge.consumer))
            continue;
        links_[edge.link] = outlets_[scene.diagram().links[edge.link].from] = emphasis;
        scene.forEachWire(
            edge.link, [&](std::uint32_t wire) { return std::exchange(wires_[wire], emphasis) != emphasis; });
    }
}

void Overlay::countHeld(const Scene& scene, std::span<const NodeId> nodes) {
    const auto add = [](BoxMark& mark, std::uint32_t count, Roles roles) {
        const Roles held = mark.heldRoles;
        mark.heldMatches += count;
        mark.heldRoles = {held.start || roles.start, held.relay || roles.relay, held.end || roles.end};
    };
    const Model& model = scene.model();
    const Diagram& diagram = scene.diagram();
    std::vector<BoxMark> outOfView(model.graphs.size());
    for (const NodeId node : nodes) {
        const std::uint32_t box = diagram.boxOf[node.index];
        if (box == noIndex || diagram.boxes[box].node != node)
            add(box == noIndex ? outOfView[model[node].graph.index] : boxes_[box], 1, roles_[node.index]);
    }
    // Each call holds the matches in its function.
    if (model.graphs.size() == 1)
        return;
    for (const Node& call : model.nodes) {
        const std::uint32_t box = diagram.boxOf[call.id.index];
        if (!call.op->function || box == noIndex || outOfView[call.op->function.index].heldMatches == 0)
            continue;
        const BoxMark& inside = outOfView[call.op->function.index];
        add(boxes_[box], inside.heldMatches, inside.heldRoles);
        boxes_[box].emphasis = Emphasis::Lit;
    }
}

} // namespace opscope
