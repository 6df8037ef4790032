#include "ui/document/counterparts.h"

#include <map>

namespace opscope {

Counterparts::Counterparts(RevisionPtr before, RevisionPtr after, Correspondence correspondence)
    : before_(std::move(before)),
      after_(std::move(after)),
      correspondence_(std::move(correspondence)),
      groups_(before_->outline.groups.size()) {
    // Of several groups with one path, the first goes with the first.
    std::multimap<std::pair<GraphId, std::string>, GroupId> later;
    for (const Group& group : after_->outline.groups) {
        if (group.parent)
            later.emplace(std::pair(group.graph, after_->outline.pathOf(group.id)), group.id);
    }
    for (const Group& group : before_->outline.groups) {
        const std::pair key(of(group.graph), before_->outline.pathOf(group.id));
        const auto first = later.lower_bound(key);
        if (key.first && !group.parent)
            groups_[group.id.index] = Outline::rootOf(key.first);
        else if (first != later.end() && first->first == key)
            groups_[group.id.index] = later.extract(first).mapped();
    }
}

Item Counterparts::of(const Item& item) const {
    if (const auto* node = std::get_if<NodeId>(&item))
        return itemOrNothing(correspondence_.of(*node));
    if (const auto* value = std::get_if<ValueId>(&item))
        return itemOrNothing(correspondence_.of(*value));
    const auto* group = std::get_if<GroupId>(&item);
    return group != nullptr && group->index < groups_.size() ? itemOrNothing(groups_[group->index]) : Item();
}

BlockChoice Counterparts::of(BlockChoice blocks) const {
    if (!blocks.matches)
        return blocks;
    std::vector<Block> kept = *blocks.matches;
    for (Block& block : kept)
        std::ranges::transform(block.nodes, block.nodes.begin(),
                               [&](NodeId id) { return correspondence_.of(id); });
    std::erase_if(kept, [](const Block& block) { return std::ranges::count(block.nodes, NodeId()) > 0; });
    blocks.matches = kept.empty() ? nullptr : std::make_shared<const std::vector<Block>>(std::move(kept));
    return blocks;
}

Item Counterparts::successorOf(const Item& item) const {
    const auto* node = std::get_if<NodeId>(&item);
    return node != nullptr ? itemOrNothing(correspondence_.successorOf(*node)) : of(item);
}

void Counterparts::carryOver(const Folding& before, Folding& after) const {
    if (before == Folding()) {
        after = before;
        return;
    }
    for (std::size_t group = 0; group < groups_.size(); ++group) {
        if (groups_[group])
            after.set(groups_[group], before[GroupId(group)]);
    }
    after.stacksRuns = before.stacksRuns;
}

} // namespace opscope
