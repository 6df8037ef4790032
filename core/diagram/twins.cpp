#include "core/diagram/twins.h"

#include "core/blocks/node_labels.h"
#include "core/diagram/scope_trie.h"
#include "core/graph/operator_classes.h"

#include <algorithm>
#include <map>

namespace opscope {
namespace {

/// A group's structure as numbers. A node's label tells how many inputs follow it, so equal numbers mean
/// equal groups.
using Signature = std::vector<std::int64_t>;

class Signer {
public:
    Signer(const Model& model, const NodeTraits& traits)
        : model_(model),
          traits_(traits),
          labels_(model),
          places_(model.nodes.size(), noIndex),
          outsideCodes_(model.values.size()) {
        for (const auto& op : model.operators)
            commutes_.push_back(isCommutative(*op));
    }

    Signature sign(std::span<const NodeId> members) {
        for (std::uint32_t place = 0; place < members.size(); ++place)
            places_[members[place].index] = place;
        Signature signature;
        for (const NodeId id : members) {
            const Node& node = model_[id];
            signature.push_back(std::int64_t{labels_.of(node)} << 24U | std::ssize(node.inputs));
            for (const ValueId input : node.inputs)
                signature.push_back(input ? codeOf(model_[input]) : -1);
            if (commutes_[node.op->index])
                std::sort(signature.end() - std::ssize(node.inputs), signature.end());
        }
        for (const NodeId id : members)
            places_[id.index] = noIndex;
        return signature;
    }

private:
    /// Where in the group it is made; or below zero, for a weight which type it has.
    std::int64_t codeOf(const Value& value) {
        if (value.producer && places_[value.producer.index] != noIndex)
            return std::int64_t{places_[value.producer.index]} << 24U | value.outputIndex;
        if (!traits_.isWeight(value))
            return -2;
        std::int64_t& code = outsideCodes_[value.id.index];
        if (code == 0) {
            Signature type{static_cast<std::int64_t>(value.type.element)};
            if (value.type.shape)
                std::ranges::transform(*value.type.shape, std::back_inserter(type), &Dimension::size);
            code = -3 - typeNumbers_.try_emplace(std::move(type), std::ssize(typeNumbers_)).first->second;
        }
        return code;
    }

    const Model& model_;
    const NodeTraits& traits_;
    NodeLabels labels_;
    /// By operator index.
    std::vector<bool> commutes_;
    /// By node index: its place in the group being signed.
    std::vector<std::uint32_t> places_;
    /// By value index.
    std::vector<std::int64_t> outsideCodes_;
    std::map<Signature, std::int64_t> typeNumbers_;
};

/// Joins the twins among the children of one group into runs.
class RunFinder {
public:
    RunFinder(const Model& model, Outline& outline)
        : model_(model), outline_(outline), heads_(outline.groups.size()), seenFor_(model.nodes.size()) {}

    void findAmong(const Group& parent) {
        std::map<GroupId, GroupId> latestTwins;
        for (const GroupId id : parent.children) {
            Group& group = outline_.groups[id.index];
            const GroupId before = std::exchange(latestTwins[group.firstTwin], id);
            group.previous = before && follows(group, outline_[before]) ? before : GroupId();
            heads_[id.index] = group.previous ? heads_[before.index] : id;
        }
    }

private:
    GroupId siblingWith(NodeId node, const Group& group) const {
        const GroupId inner = outline_.groupOf[node.index];
        const GroupId sibling = outline_.childToward(group.parent, inner);
        return outline_[sibling].parent == group.parent ? sibling : GroupId();
    }

    /// It is fed by the twin before it, or lies beside it, and nothing else comes between it and their run.
    bool follows(const Group& group, const Group& before) {
        const GroupId head = heads_[before.id.index];
        std::uint32_t start = noIndex;
        for (const NodeId id : outline_[head].lineup)
            start = std::min(start, outline_.traits.order[id.index]);
        bool isFed = false;
        std::vector<NodeId> upstream = group.lineup;
        for (std::size_t next = 0; next < upstream.size(); ++next) {
            for (const NodeId producer : model_.producers[upstream[next].index]) {
                if (!outline_.traits.isData(producer) || outline_.traits.order[producer.index] < start)
                    continue;
                const GroupId sibling = siblingWith(producer, group);
                const bool isInRun = sibling && heads_[sibling.index] == head;
                if (isInRun && next >= group.lineup.size())
                    return false;
                isFed = isFed || isInRun;
                if (!isInRun && sibling != group.id && std::exchange(seenFor_[producer.index], head) != head)
                    upstream.push_back(producer);
            }
        }
        return isFed || (areNumberedAlike(group.name, before.name) && shareASource(group, before));
    }

    bool shareASource(const Group& one, const Group& other) const {
        const auto isShared = [&](ValueId mine, ValueId theirs) {
            if (!mine || !theirs || model_[mine].isConstant)
                return false;
            const NodeId producer = model_[mine].producer;
            return producer ? producer == model_[theirs].producer && outline_.traits.isData(producer)
                            : mine == theirs;
        };
        for (std::size_t place = 0; place < one.lineup.size(); ++place) {
            const std::vector<ValueId>& mine = model_[one.lineup[place]].inputs;
            const std::vector<ValueId>& theirs = model_[other.lineup[place]].inputs;
            for (std::size_t slot = 0; slot < mine.size(); ++slot) {
                if (isShared(mine[slot], theirs[slot]) ||
                    isShared(mine[slot], theirs[mine.size() - 1 - slot]))
                    return true;
            }
        }
        return false;
    }

    const Model& model_;
    Outline& outline_;
    /// By group: the first of its run.
    std::vector<GroupId> heads_;
    /// By node index: the run that is known not to lead to it.
    std::vector<GroupId> seenFor_;
};

} // namespace

void markTwins(const Model& model, Outline& outline) {
    Signer signer(model, outline.traits);
    std::map<std::pair<GraphId, Signature>, GroupId> firsts;
    std::vector<std::uint32_t> counts(outline.groups.size());
    for (Group& group : outline.groups) {
        const bool mayHaveTwins = group.parent && group.kind != Group::Kind::Block;
        if (mayHaveTwins && (group.kind != Group::Kind::Repeat || group.lineup.size() != group.dataCount)) {
            group.lineup = outline.nodesIn(group.id);
            std::erase_if(group.lineup, [&](NodeId id) { return !outline.traits.isData(id); });
        }
        group.firstTwin =
            group.lineup.empty()
                ? group.id
                : firsts.try_emplace(std::pair(group.graph, signer.sign(group.lineup)), group.id)
                      .first->second;
        ++counts[group.firstTwin.index];
    }
    RunFinder runs(model, outline);
    std::vector<bool> isInRun(outline.groups.size());
    for (Group& group : outline.groups) {
        group.twinCount = counts[group.firstTwin.index];
        runs.findAmong(group);
    }
    for (const Group& group : outline.groups) {
        if (group.previous)
            isInRun[group.id.index] = isInRun[group.previous.index] = true;
    }
    for (Group& group : outline.groups) {
        if (!isInRun[group.id.index] && group.kind != Group::Kind::Repeat)
            group.lineup = std::vector<NodeId>();
    }
}

} // namespace opscope
