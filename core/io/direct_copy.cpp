#include "core/io/direct_copy.h"

#include "core/graph/wiring.h"
#include "core/infer/inference.h"
#include "core/onnx/model_source.h"
#include "core/onnx/proto_conversion.h"

namespace opscope {
namespace {

bool onlyReconnects(const Blueprint& blueprint) {
    const Model& source = *blueprint.source;
    const auto isAboutTypes = [](const ModelWarning& warning) {
        return warning.kind == ModelWarning::Kind::Inference;
    };
    const auto isPlain = [](const auto& entry) {
        return entry.second.weights.empty() && entry.second.declarations.empty() &&
               entry.second.imports.empty();
    };
    // An output that hands its name on hands on its stored type too.
    const auto staysOutput = [&](ValueId output) { return !blueprint.readAs.contains(output); };
    return source.graphs.size() == 1 && source.mainGraph().annotations.empty() &&
           std::ranges::all_of(source.warnings, isAboutTypes) &&
           std::ranges::all_of(source.mainGraph().outputs, staysOutput) &&
           std::ranges::all_of(blueprint.plans, isPlain) && !blueprint.boundary &&
           blueprint.spareNames.empty() && !blueprint.freezesInputs && blueprint.attributes.empty() &&
           blueprint.tensors.empty() && blueprint.types.empty() && !blueprint.outputs && blueprint.opset == 0;
}

/// Nothing unless they are clones in the source's order, in which their values are numbered.
std::optional<std::vector<NodeId>> clonesOf(const Blueprint& blueprint) {
    std::vector<NodeId> clones =
        blueprint.plans.empty() ? blueprint.source->mainGraph().sorted : std::vector<NodeId>();
    for (const auto& entry : blueprint.plans) {
        for (const auto& step : entry.second.steps) {
            if (!std::holds_alternative<NodeId>(step))
                return std::nullopt;
            clones.push_back(std::get<NodeId>(step));
        }
    }
    return std::ranges::is_sorted(clones) ? std::optional(clones) : std::nullopt;
}

/// Gives each value's new id.
std::vector<ValueId> copyValues(const Blueprint& blueprint, Model& model) {
    const Model& source = *blueprint.source;
    const std::map<ValueId, ValueType>& declared = source.inference->declared;
    std::vector<ValueId> ids(source.values.size());
    model.values.reserve(source.values.size());
    for (const Value& value : source.values) {
        if (blueprint.droppedValues.contains(value.id))
            continue;
        Value& copy = model.values.emplace_back(value);
        copy.id = ids[value.id.index] = ValueId(model.values.size() - 1);
        copy.name = blueprint.nameOf(value.id);
        if (const auto stored = declared.find(value.id); !value.tensor)
            copy.type = stored != declared.end() ? stored->second : ValueType();
    }
    for (const auto& [value, other] : blueprint.readAs)
        ids[value.index] = other ? ids[other.index] : other;
    return ids;
}

} // namespace

std::optional<std::pair<Model, std::vector<NodeId>>> copyDirectly(const Blueprint& blueprint) {
    std::optional<std::vector<NodeId>> clones =
        onlyReconnects(blueprint) ? clonesOf(blueprint) : std::nullopt;
    if (!clones)
        return std::nullopt;
    const Model& source = *blueprint.source;
    // The messages are made later from these, and would otherwise wait on a chain of all earlier copies.
    const SourceParts& parts = partsOf(source);
    Model model{source.path, source.producer, source.irVersion, source.opsets, source.metadata};
    const std::vector<ValueId> ids = copyValues(blueprint, model);
    const auto renumber = [&](std::vector<ValueId>& values) {
        for (ValueId& value : values)
            value = value ? ids[value.index] : value;
    };
    Graph& graph = model.graphs.emplace_back(source.mainGraph());
    graph.nodes.clear();
    renumber(graph.inputs);
    renumber(graph.outputs);

    std::vector<const Operator*> operators(source.operators.size());
    model.nodes.reserve(clones->size());
    for (const NodeId id : *clones) {
        Node& node = model.nodes.emplace_back(source[id]);
        node.position = nextIndex(graph.nodes);
        node.id = graph.nodes.emplace_back(node.position);
        // Operators are numbered as they first appear.
        const Operator*& op = operators[node.op->index];
        if (op == nullptr) {
            Operator renumbered = *node.op;
            renumbered.index = nextIndex(model.operators);
            op = model.operators.emplace_back(std::make_shared<const Operator>(std::move(renumbered))).get();
        }
        node.op = op;
        renumber(node.inputs);
        renumber(node.outputs);
        for (const ValueId output : node.outputs) {
            if (output)
                model.values[output.index].producer = node.id;
        }
        if (const auto name = blueprint.nodeNames.find(id); name != blueprint.nodeNames.end()) {
            onnx::NodeProto renamed = *parts.nodes[id.index];
            renamed.set_name(node.name = name->second);
            node.scope = scopeOf(renamed);
        }
    }
    wireUp(model);
    return std::pair(std::move(model), std::move(*clones));
}

} // namespace opscope
