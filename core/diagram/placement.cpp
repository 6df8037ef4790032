#include "core/diagram/placement.h"

namespace opscope {

void Placement::fold(GraphId graph, const Folding& folding, bool keepsRunsWhole) {
    const std::vector<GroupId> groups = outline_.groupsIn(Outline::rootOf(graph));
    for (const GroupId id : std::span(groups).subspan(1))
        placeChild(outline_[id], folding, keepsRunsWhole);
}

void Placement::placeChild(const Group& group, const Folding& folding, bool keepsRunsWhole) {
    const Place& around = (*this)[group.parent];
    Place& place = places_[group.id.index] = {around.closed, around.framed, around.echo, group.id};
    if (around.closed || around.echo)
        return;
    if (const GroupId head = group.previous ? (*this)[group.previous].head : GroupId()) {
        const bool isStacked = (folding.stacksRuns || group.isNestedRepeat()) &&
                               folding[head] == Fold::Closed && folding[group.id] == Fold::Closed;
        if (keepsRunsWhole ? folding[head] != Fold::Flat : isStacked)
            place.head = head;
    }
    places_[place.head.index].last = group.id;
    ++places_[place.head.index].runLength;
    places_[place.head.index].operatorCount += group.operatorCount;
    if (folding[place.head] == Fold::Closed) {
        place.closed = place.head;
    } else if (place.head != group.id) {
        place.echo = group.id;
        counterparts_.resize(outline_.groupOf.size());
        for (std::size_t index = 0; index < group.lineup.size(); ++index)
            counterparts_[group.lineup[index].index] = outline_[place.head].lineup[index];
    } else if (folding[group.id] == Fold::Open) {
        place.framed = group.id;
    }
}

NodeId Placement::standInFor(NodeId id) const {
    while (id && of(id).echo)
        id = counterparts_[id.index];
    return id;
}

bool Placement::areInDifferentTurns(NodeId one, NodeId other) const {
    while (one && other && (of(one).echo || of(other).echo)) {
        const GroupId common =
            outline_.commonGroup(outline_.groupOf[one.index], outline_.groupOf[other.index]);
        if (!(*this)[common].echo) {
            const GroupId left = outline_.childToward(common, outline_.groupOf[one.index]);
            const GroupId right = outline_.childToward(common, outline_.groupOf[other.index]);
            return left != right && (*this)[left].head == (*this)[right].head;
        }
        one = counterparts_[one.index];
        other = counterparts_[other.index];
    }
    return false;
}

} // namespace opscope
