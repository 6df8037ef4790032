#pragma once

#include "core/blocks/block.h"
#include "core/diagram/node_traits.h"

namespace opscope {

using GroupId = Id<struct Group>;

/// Nodes that can be drawn as one box, or in one frame.
struct Group {
    enum class Kind : std::uint8_t {
        /// A module scope, or a whole graph.
        Module,
        /// An instance of a repeated block.
        Repeat,
        /// A known block, or a match.
        Block,
        /// What an overview gathers because there is too much of it.
        Stretch,
    };

    GroupId id;
    /// None for the group that stands for a whole graph.
    GroupId parent;
    GraphId graph;
    Kind kind = Kind::Module;
    std::string name;
    /// Of a block.
    std::string_view term;
    BlockRole role = BlockRole::Other;
    /// It gathers what lies between the outer modules.
    bool isLoose = false;
    /// It is an instance of a repeated block that lies in no other.
    bool isMainRepeat = false;

    // Outline::settle() works these out.
    std::uint32_t depth = 0;
    /// The upstream ones first.
    std::vector<GroupId> children;
    /// Those in no child, by id.
    std::vector<NodeId> nodes;
    /// With those of its children: all but Constant nodes, and those that work on data.
    std::uint32_t operatorCount = 0;
    std::uint32_t dataCount = 0;
    /// The last place in NodeTraits::order of those that work on data.
    std::uint32_t end = 0;

    /// The first group of the same structure, and how many there are, this one included.
    GroupId firstTwin;
    std::uint32_t twinCount = 1;
    /// A *run* is twins that can be drawn as one: layers one after another, or experts side by side. This is
    /// the one before it in its run.
    GroupId previous;
    /// In a run, its nodes that work on data. Those at the same place in the others correspond.
    std::vector<NodeId> lineup;

    /// Such as an expert with its step of the sum. In frames or as single boxes these would stand one below
    /// the other, so they are stacked while closed, and flat when opened by anything but a click.
    bool isNestedRepeat() const { return kind == Kind::Repeat && !isMainRepeat; }
};

/// A tree of groups over each graph of a model. Queries never look at it.
struct Outline {
    /// The first are the graphs' own, at the graphs' indices. An outline that adds blocks to another keeps
    /// the ids of that one's groups.
    std::vector<Group> groups;
    /// By node index: the innermost group.
    std::vector<GroupId> groupOf;
    NodeTraits traits;

    const Group& operator[](GroupId id) const { return groups[id.index]; }
    bool has(GroupId id) const { return id.index < groups.size(); }
    static GroupId rootOf(GraphId graph) { return GroupId(graph.index); }

    /// With those of its children, in file order.
    std::vector<NodeId> nodesIn(GroupId id) const;
    /// `id` and all groups in it, each before its children.
    std::vector<GroupId> groupsIn(GroupId id) const;
    /// All groups of all graphs, each before its children.
    std::vector<GroupId> downward() const;
    /// Whether it holds nearly all of its graph, so that a box or frame for it would tell nothing.
    bool wrapsGraph(GroupId id) const;
    /// The names of the modules from its graph down, and its own, joined by "/".
    std::string pathOf(GroupId id) const;
    /// The innermost group that is or holds both, if they are of one graph. If either names nothing, this
    /// gives the other.
    GroupId commonGroup(GroupId one, GroupId other) const;
    /// The innermost group that holds all of the nodes that work on data; without such, all of them.
    GroupId homeOf(std::span<const NodeId> nodes) const;
    /// The child of `outer` that is or holds `inner`; `outer` if they are the same.
    GroupId childToward(GroupId outer, GroupId inner) const;

    /// An empty group. Nodes and groups move into it by `groupOf` and their `parent`.
    GroupId add(GroupId parent, Group group);
    /// To be called after such moves.
    void settle(const Model& model);
};

using OutlinePtr = std::shared_ptr<const Outline>;

/// With the modules alone, and no twins marked.
Outline moduleOutline(const Model& model);

} // namespace opscope
