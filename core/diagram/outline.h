#pragma once

#include "core/graph/model.h"

namespace opscope {

using GroupId = Id<struct Group>;

/// The nodes of one module scope.
struct Group {
    GroupId id;
    /// None for the group that stands for a whole graph.
    GroupId parent;
    GraphId graph;
    std::uint32_t depth = 0;
    std::string name;
    /// Both by id; `nodes` are those in no child.
    std::vector<GroupId> children;
    std::vector<NodeId> nodes;
    /// With those of its children, and without Constant nodes.
    std::uint32_t operatorCount = 0;
    /// The first group of the same structure, and how many there are, this one included.
    GroupId firstTwin;
    std::uint32_t twinCount = 1;
    /// Whether the sibling before it has the same structure and feeds it, as in a stack of layers.
    bool continuesRun = false;
};

/// What views need to know of a model beyond its graph. Queries never look at it.
struct Outline {
    /// A parent comes before its children. The first are the graphs' own, at the graphs' indices.
    std::vector<Group> groups;
    /// By node index: the innermost group.
    std::vector<GroupId> groupOf;
    /// By node index: whether it only computes shapes.
    std::vector<bool> isShapeArithmetic;

    const Group& operator[](GroupId id) const { return groups[id.index]; }
    static GroupId rootOf(GraphId graph) { return GroupId(graph.index); }

    /// With those of its children, in file order.
    std::vector<NodeId> nodesIn(GroupId id) const;
    /// Whether it holds nearly all of its graph, so that a box or frame for it would tell nothing.
    bool wrapsGraph(GroupId id) const;
    /// The names from its graph down, joined by "/".
    std::string pathOf(GroupId id) const;
};

Outline outlineOf(const Model& model);

} // namespace opscope
