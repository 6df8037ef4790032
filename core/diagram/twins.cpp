#include "core/diagram/twins.h"

#include "core/graph/shape_arithmetic.h"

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
    explicit Signer(const Model& model)
        : model_(model),
          constantDerived_(findConstantDerived(model)),
          places_(model.nodes.size(), noIndex),
          labels_(model.nodes.size(), noIndex) {}

    /// Exporters share constants, and what is computed from them, between layers, so those count as weights.
    Signature sign(std::vector<NodeId> members) {
        std::erase_if(members, [&](NodeId id) { return constantDerived_[id.index]; });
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
        for (const ValueId id : node.inputs) {
            const bool isWeight =
                id && (model_[id].isConstant ||
                       (model_[id].producer && constantDerived_[model_[id].producer.index]));
            facts.push_back(isWeight ? static_cast<std::int64_t>(model_[id].type.element) : (id ? -1 : -2));
            if (isWeight)
                addShape(facts, model_[id].type.shape.value_or(Shape()));
        }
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
    std::vector<bool> constantDerived_;
    /// By node index: its place in the group being signed.
    std::vector<std::uint32_t> places_;
    std::vector<std::uint32_t> labels_;
    std::map<Signature, std::uint32_t> labelNumbers_;
    std::map<std::string, std::uint32_t> textNumbers_;
};

bool feeds(const Model& model, const Outline& outline, GroupId from, GroupId to) {
    const auto isInFrom = [&](NodeId node) {
        GroupId group = outline.groupOf[node.index];
        while (outline[group].depth > outline[from].depth)
            group = outline[group].parent;
        return group == from;
    };
    return std::ranges::any_of(outline.nodesIn(to), [&](NodeId id) {
        return std::ranges::any_of(model.producers[id.index], isInFrom);
    });
}

} // namespace

void markTwins(const Model& model, Outline& outline) {
    Signer signer(model);
    std::map<std::pair<GraphId, Signature>, GroupId> firsts;
    std::vector<std::uint32_t> counts(outline.groups.size());
    for (Group& group : outline.groups) {
        Signature signature = group.parent ? signer.sign(outline.nodesIn(group.id)) : Signature();
        group.firstTwin = signature.empty()
                              ? group.id
                              : firsts.try_emplace(std::pair(group.graph, signature), group.id).first->second;
        ++counts[group.firstTwin.index];
    }
    for (Group& group : outline.groups) {
        group.twinCount = counts[group.firstTwin.index];
        for (std::size_t place = 1; place < group.children.size(); ++place) {
            const GroupId before = group.children[place - 1];
            Group& child = outline.groups[group.children[place].index];
            child.continuesRun =
                child.firstTwin == outline[before].firstTwin && feeds(model, outline, before, child.id);
        }
    }
}

} // namespace opscope
