#include "ui/session/counterparts.h"

#include "core/graph/display.h"

#include <map>

namespace opscope {
namespace {

/// Its graph, its path, and how many groups before it have the same.
using GroupKey = std::tuple<std::string, std::string, int>;

std::map<GroupKey, GroupId> groupsByKey(const Revision& revision) {
    std::map<GroupKey, GroupId> groups;
    std::map<GroupKey, int> seen;
    for (const Group& group : revision.outline.groups) {
        GroupKey key(graphLabel(*revision.model, group.graph),
                     group.parent ? "/" + revision.outline.pathOf(group.id) : "", 0);
        const int before = seen[key]++;
        std::get<int>(key) = before;
        groups.emplace(std::move(key), group.id);
    }
    return groups;
}

/// A node without a name is known by its output's.
std::string_view nameOf(const Model& model, const Node& node) {
    return node.name.empty() && !node.outputs.empty() && node.outputs[0] ? model[node.outputs[0]].name
                                                                         : node.name;
}

} // namespace

Counterparts::Counterparts(RevisionPtr before, RevisionPtr after)
    : before_(std::move(before)), after_(std::move(after)), groups_(before_->outline.groups.size()) {
    const std::map<GroupKey, GroupId> later = groupsByKey(*after_);
    for (const auto& [key, group] : groupsByKey(*before_)) {
        if (const auto found = later.find(key); found != later.end())
            groups_[group.index] = found->second;
    }
}

Item Counterparts::of(const Item& item) const {
    const Model& before = *before_->model;
    const Model& after = *after_->model;
    const auto isSameGraph = [&](GraphId earlier, GraphId later) {
        return groups_[earlier.index] == Outline::rootOf(later);
    };
    if (const auto* group = std::get_if<GroupId>(&item); group != nullptr && groups_[group->index])
        return groups_[group->index];
    if (const auto* id = std::get_if<NodeId>(&item)) {
        for (const Node& node : after.nodes) {
            if (isSameGraph(before[*id].graph, node.graph) &&
                nameOf(after, node) == nameOf(before, before[*id]))
                return node.id;
        }
    }
    if (const auto* id = std::get_if<ValueId>(&item)) {
        for (const Value& value : after.values) {
            if (isSameGraph(before[*id].graph, value.graph) && value.name == before[*id].name)
                return value.id;
        }
    }
    return {};
}

void Counterparts::carryOver(const ViewSettings& before, ViewSettings& after) const {
    after.trail = {mainGraphId};
    for (const GraphId graph : std::span(before.trail).subspan(1)) {
        if (!groups_[graph.index])
            break;
        after.trail.push_back(after_->outline[groups_[graph.index]].graph);
    }
    if (before.folding == Folding())
        after.folding = {};
    else
        after.folding.follow(after_->outline, before.folding, before_->outline);
    const Item focus = before.focus ? of(before.focus) : Item();
    after.focus = std::holds_alternative<NodeId>(focus) ? std::get<NodeId>(focus) : NodeId();
}

} // namespace opscope
