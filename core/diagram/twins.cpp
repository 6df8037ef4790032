#include "core/diagram/twins.h"

#include "core/diagram/scope_trie.h"
#include "core/graph/operator_classes.h"

#include <algorithm>
#include <bit>
#include <map>

namespace opscope {
namespace {

/// A group's structure as numbers. Each list in it is preceded by its length, so equal numbers mean equal
/// groups.
using Signature = std::vector<std::int64_t>;

class Signer {
public:
    Signer(const Model& model, const NodeTraits& traits)
        : model_(model),
          constantDerived_(traits.isConstantDerived),
          places_(model.nodes.size(), noIndex),
          labels_(model.nodes.size(), noIndex) {}

    Signature sign(std::span<const NodeId> members) {
        for (std::uint32_t place = 0; place < members.size(); ++place)
            places_[members[place].index] = place;
        Signature signature;
        for (const NodeId id : members) {
            signature.push_back(label(model_[id]));
            for (const ValueId input : model_[id].inputs) {
                const bool inside =
                    input && model_[input].producer && places_[model_[input].producer.index] != noIndex;
                signature.push_back(inside ? std::int64_t{places_[model_[input].producer.index]} << 24U |
                                                 model_[input].outputIndex
                                           : -1);
            }
            if (isCommutative(*model_[id].op))
                std::sort(signature.end() - std::ssize(model_[id].inputs), signature.end());
        }
        for (const NodeId id : members)
            places_[id.index] = noIndex;
        return signature;
    }

private:
    /// One number for all that is particular to a node, its wiring aside.
    std::uint32_t label(const Node& node) {
        if (labels_[node.id.index] != noIndex)
            return labels_[node.id.index];
        Signature facts{node.op->index, std::ssize(node.inputs), std::ssize(node.outputs)};
        std::vector<Signature> inputs;
        for (const ValueId id : node.inputs) {
            const bool isWeight =
                id && (model_[id].isConstant ||
                       (model_[id].producer && constantDerived_[model_[id].producer.index]));
            inputs.push_back({isWeight ? static_cast<std::int64_t>(model_[id].type.element) : (id ? -1 : -2)});
            if (isWeight)
                addShape(inputs.back(), model_[id].type.shape.value_or(Shape()));
        }
        if (isCommutative(*node.op))
            std::ranges::sort(inputs);
        for (const Signature& input : inputs)
            facts.insert(facts.end(), input.begin(), input.end());
        for (const Attribute& attribute : node.attributes)
            addAttribute(facts, attribute);
        return labels_[node.id.index] =
                   labelNumbers_.try_emplace(std::move(facts), nextIndex(labelNumbers_)).first->second;
    }

    static void addShape(Signature& facts, const Shape& shape) {
        facts.push_back(std::ssize(shape));
        for (const Dimension& dimension : shape)
            facts.push_back(dimension.size);
    }

    std::int64_t number(const std::string& text) {
        return textNumbers_.try_emplace(text, nextIndex(textNumbers_)).first->second;
    }

    void addAttribute(Signature& facts, const Attribute& attribute) {
        facts.push_back(number(attribute.name));
        facts.push_back(static_cast<std::int64_t>(attribute.data.index()));
        if (const auto* scalars = std::get_if<std::vector<Scalar>>(&attribute.data)) {
            facts.push_back(std::ssize(*scalars));
            for (const Scalar& scalar : *scalars) {
                if (const auto* text = std::get_if<std::string>(&scalar))
                    facts.push_back(number(*text));
                else if (const auto* real = std::get_if<double>(&scalar))
                    facts.push_back(std::bit_cast<std::int64_t>(*real));
                else
                    facts.push_back(std::get<std::int64_t>(scalar));
            }
        } else if (const auto* tensors = std::get_if<Attribute::Tensors>(&attribute.data)) {
            facts.push_back(std::ssize(*tensors));
            for (const auto& tensor : *tensors) {
                facts.insert(facts.end(),
                             {static_cast<std::int64_t>(tensor->element), std::ssize(tensor->shape)});
                facts.insert(facts.end(), tensor->shape.begin(), tensor->shape.end());
            }
        } else if (const auto* bodies = std::get_if<std::vector<GraphId>>(&attribute.data)) {
            facts.push_back(std::ssize(*bodies));
            for (const GraphId body : *bodies) {
                const Signature inner = sign(model_[body].nodes);
                facts.push_back(std::ssize(inner));
                facts.insert(facts.end(), inner.begin(), inner.end());
            }
        } else {
            facts.push_back(number(std::get<Attribute::Reference>(attribute.data).name));
        }
    }

    const Model& model_;
    const std::vector<bool>& constantDerived_;
    /// By node index: its place in the group being signed.
    std::vector<std::uint32_t> places_;
    std::vector<std::uint32_t> labels_;
    std::map<Signature, std::uint32_t> labelNumbers_;
    std::map<std::string, std::uint32_t> textNumbers_;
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
            return producer ? producer == model_[theirs].producer && outline_.traits.isData(producer) : mine == theirs;
        };
        for (std::size_t place = 0; place < one.lineup.size(); ++place) {
            const std::vector<ValueId>& mine = model_[one.lineup[place]].inputs;
            const std::vector<ValueId>& theirs = model_[other.lineup[place]].inputs;
            for (std::size_t slot = 0; slot < mine.size(); ++slot) {
                if (isShared(mine[slot], theirs[slot]) || isShared(mine[slot], theirs[mine.size() - 1 - slot]))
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
                : firsts.try_emplace(std::pair(group.graph, signer.sign(group.lineup)), group.id).first->second;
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
