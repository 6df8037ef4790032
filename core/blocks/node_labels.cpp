#include "core/blocks/node_labels.h"

#include "core/blocks/digest.h"
#include "core/graph/operator_classes.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace opscope {
namespace {

bool repeatsDefault(const Node& node, const Attribute& attribute) {
    const auto* scalars = std::get_if<std::vector<Scalar>>(&attribute.data);
    return scalars != nullptr && std::ranges::any_of(node.op->defaults, [&](const Attribute& standard) {
               const auto* others = std::get_if<std::vector<Scalar>>(&standard.data);
               return others != nullptr && *others == *scalars && standard.name == attribute.name;
           });
}

} // namespace

/// The operators of a body in an order that follows from its structure.
class NodeLabels::BodyOrder {
public:
    BodyOrder(NodeLabels& labels, const Graph& body)
        : model_(labels.model_),
          body_(body),
          digests_(body.nodes.size()),
          places_(body.nodes.size(), noIndex) {
        for (const NodeId id : body.sorted) {
            const Node& node = model_[id];
            std::uint64_t digest = labels.digest(labels.of(node));
            for (const ValueId input : inputsOf(node))
                digest = folded(digest, digestOf(input));
            digests_[node.position] = digest;
        }
        for (const ValueId output : body.outputs)
            add(operatorBehind(output));
        addAncestors(0);
        const std::size_t needed = nodes_.size();
        std::vector<NodeId> all = body.nodes;
        std::ranges::stable_sort(all, {}, [&](NodeId id) { return digests_[model_[id].position]; });
        for (const NodeId id : all)
            add(model_[id].op->isConstant ? nullptr : &model_[id]);
        addAncestors(needed);
    }

    const std::vector<const Node*>& nodes() const { return nodes_; }

    std::vector<ValueId> inputsOf(const Node& node) const {
        std::vector<ValueId> inputs = node.inputs;
        if (isCommutative(*node.op))
            std::ranges::stable_sort(inputs, {}, [&](ValueId input) { return digestOf(input); });
        return inputs;
    }

    /// Which output of which operator a value is, or which input of the body or its owner. Weights are alike.
    std::pair<std::uint64_t, std::uint64_t> sourceOf(ValueId id) const {
        enum Origin : std::uint8_t { Nothing, Weight, BodyInput, OwnerInput, FirstOperator };
        if (!id)
            return {Nothing, 0};
        const Value& value = model_[id];
        if (const Node* producer = operatorBehind(id))
            return {std::uint64_t{FirstOperator} + places_[producer->position], value.outputIndex};
        if (value.isConstant)
            return {Weight, 0};
        const std::vector<ValueId>& list = value.outer ? model_[body_.owner].inputs : body_.inputs;
        return {value.outer ? OwnerInput : BodyInput,
                std::ranges::find(list, value.outer ? value.outer : id) - list.begin()};
    }

private:
    const Node* operatorBehind(ValueId id) const {
        const Node* node = id && model_[id].producer ? &model_[model_[id].producer] : nullptr;
        return node != nullptr && node->graph == body_.id && !node->op->isConstant ? node : nullptr;
    }

    std::uint64_t digestOf(ValueId id) const {
        if (const Node* producer = operatorBehind(id))
            return folded(digests_[producer->position], model_[id].outputIndex);
        const auto [origin, place] = sourceOf(id);
        return folded(origin, place);
    }

    void add(const Node* node) {
        if (node == nullptr || places_[node->position] != noIndex)
            return;
        places_[node->position] = nextIndex(nodes_);
        nodes_.push_back(node);
    }

    void addAncestors(std::size_t first) {
        for (std::size_t place = first; place < nodes_.size(); ++place) {
            for (const ValueId input : inputsOf(*nodes_[place]))
                add(operatorBehind(input));
        }
    }

    const Model& model_;
    const Graph& body_;
    /// These two go by a node's position.
    std::vector<std::uint64_t> digests_;
    std::vector<std::uint32_t> places_;
    std::vector<const Node*> nodes_;
};

void NodeLabels::Description::add(std::uint64_t number, std::uint64_t hash) {
    numbers.push_back(number);
    digest = folded(digest, hash);
}

void NodeLabels::Description::addText(std::string_view text) {
    add(text.size());
    for (std::size_t at = 0; at < text.size(); at += sizeof(std::uint64_t)) {
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, text.data() + at, std::min(sizeof bytes, text.size() - at));
        add(bytes);
    }
}

void NodeLabels::Description::addScalar(const Scalar& scalar) {
    add(scalar.index());
    if (const auto* text = std::get_if<std::string>(&scalar))
        addText(*text);
    else if (const auto* real = std::get_if<double>(&scalar))
        add(std::bit_cast<std::uint64_t>(*real));
    else
        add(std::get<std::int64_t>(scalar));
}

NodeLabels::NodeLabels(const Model& model) : model_(model), labels_(model.nodes.size(), noIndex) {
    for (const auto& op : model.operators) {
        Description name;
        name.addText(op->domain);
        name.addText(op->type);
        name.addText(op->overload);
        operatorDigests_.push_back(name.digest);
    }
}

std::uint32_t NodeLabels::of(const Node& node) {
    if (labels_[node.id.index] == noIndex) {
        // The nodes of a body use the scratch while their owner is being described.
        Description own;
        Description& description = node.bodies.empty() ? scratch_ : own;
        describe(description, node);
        labels_[node.id.index] = labelOf(description);
    }
    return labels_[node.id.index];
}

void NodeLabels::describe(Description& description, const Node& node) {
    description.numbers.clear();
    description.digest = 0;
    description.add(node.op->index, operatorDigests_[node.op->index]);
    description.add(node.inputs.size() << 32U | node.outputs.size());
    for (std::size_t slot = 0; slot < node.inputs.size(); ++slot) {
        if (!node.inputs[slot])
            description.add(slot);
    }
    description.add(noIndex);
    if (std::ranges::is_sorted(node.attributes, {}, &Attribute::name)) {
        for (const Attribute& attribute : node.attributes)
            addAttribute(description, node, attribute);
        return;
    }
    std::vector<const Attribute*> sorted;
    for (const Attribute& attribute : node.attributes)
        sorted.push_back(&attribute);
    std::ranges::stable_sort(sorted, {}, &Attribute::name);
    for (const Attribute* attribute : sorted)
        addAttribute(description, node, *attribute);
}

void NodeLabels::addAttribute(Description& description, const Node& node, const Attribute& attribute) {
    if (repeatsDefault(node, attribute))
        return;
    description.addText(attribute.name);
    description.add(attribute.data.index());
    if (const auto* scalars = std::get_if<std::vector<Scalar>>(&attribute.data)) {
        description.add(scalars->size());
        for (const Scalar& scalar : *scalars)
            description.addScalar(scalar);
    } else if (const auto* tensors = std::get_if<Attribute::Tensors>(&attribute.data)) {
        description.add(tensors->size());
        for (const auto& tensor : *tensors) {
            description.add(static_cast<std::uint64_t>(tensor->element));
            description.add(tensor->shape.size());
            for (const std::int64_t size : tensor->shape)
                description.add(size);
        }
    } else if (const auto* bodies = std::get_if<std::vector<GraphId>>(&attribute.data)) {
        description.add(bodies->size());
        for (const GraphId body : *bodies)
            addBody(description, node, model_[body]);
    } else {
        description.addText(std::get<Attribute::Reference>(attribute.data).name);
    }
}

void NodeLabels::addBody(Description& description, const Node& owner, const Graph& body) {
    const BodyOrder order(*this, body);
    const auto addSources = [&](const std::vector<ValueId>& values) {
        description.add(values.size());
        for (const ValueId value : values) {
            const auto [origin, place] = order.sourceOf(value);
            description.add(origin);
            description.add(place);
        }
    };
    description.add(owner.ownInputCount);
    description.add(body.inputs.size());
    description.add(order.nodes().size());
    for (const Node* node : order.nodes()) {
        description.add(of(*node), digest(of(*node)));
        addSources(order.inputsOf(*node));
    }
    addSources(body.outputs);
}

std::uint32_t NodeLabels::labelOf(const Description& description) {
    for (auto [known, end] = labelsByDigest_.equal_range(description.digest); known != end; ++known) {
        if (descriptions_[known->second].numbers == description.numbers)
            return known->second;
    }
    labelsByDigest_.emplace(description.digest, nextIndex(descriptions_));
    descriptions_.push_back(description);
    return nextIndex(descriptions_) - 1;
}

} // namespace opscope
