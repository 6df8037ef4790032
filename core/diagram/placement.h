#pragma once

#include "core/diagram/folding.h"

namespace opscope {

/// Where a folding puts the nodes of each group of one graph.
class Placement {
public:
    struct Place {
        /// The outermost closed group around it, or the first of that one's run.
        GroupId closed;
        /// The innermost open group around it.
        GroupId framed;
        /// The outermost group around it that an earlier one of an open run is drawn for.
        GroupId echo;
        /// The first of the groups that it is drawn as one with. The first knows the last, and how much they
        /// are.
        GroupId head;
        GroupId last;
        std::uint32_t runLength = 0;
        std::uint32_t operatorCount = 0;
    };

    /// Nothing is in any group.
    explicit Placement(const Outline& outline) : outline_(outline), places_(outline.groups.size()) {}
    /// With `keepsRunsWhole`, each run is folded as its first group is.
    void fold(GraphId graph, const Folding& folding, bool keepsRunsWhole);

    const Place& operator[](GroupId id) const { return places_[id.index]; }
    const Place& of(NodeId id) const { return (*this)[outline_.groupOf[id.index]]; }
    /// For a node in an echo, the one that is drawn for it, if any. For another, itself.
    NodeId standInFor(NodeId id) const;
    /// Whether they lie in different groups of one open run.
    bool areInDifferentTurns(NodeId one, NodeId other) const;

private:
    void placeChild(const Group& group, const Folding& folding, bool keepsRunsWhole);

    const Outline& outline_;
    std::vector<Place> places_;
    /// By node index, if there is an open run: the node at the same place in its first group.
    std::vector<NodeId> counterparts_;
};

} // namespace opscope
