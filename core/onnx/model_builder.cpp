#include "core/onnx/model_builder.h"

#include "core/base/text.h"
#include "core/graph/wiring.h"
#include "core/onnx/newer_fields.h"
#include "core/onnx/operator_table.h"
#include "core/onnx/proto_conversion.h"
#include "core/onnx/training_info.h"

#include <fmt/format.h>

#include <memory_resource>
#include <unordered_map>

namespace opscope {
namespace {

using NodeProtos = google::protobuf::RepeatedPtrField<onnx::NodeProto>;

constexpr std::size_t mostGraphFaults = 100;

/// The names defined in one graph. They point into the proto.
struct Namespace {
    Namespace(GraphId graphId, Namespace* enclosing, const Opsets& imported)
        : graph(graphId), outer(enclosing), opsets(imported) {}

    GraphId graph;
    Namespace* outer;
    const Opsets& opsets;
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_map<std::string_view, ValueId> values{&memory};
    /// The values of `outer` that are used here, in the order of first use.
    std::vector<ValueId> captured;
};

OpsetImports listOfImports(const google::protobuf::RepeatedPtrField<onnx::OperatorSetIdProto>& imports) {
    OpsetImports list;
    std::map<std::string_view, std::size_t> places;
    for (const onnx::OperatorSetIdProto& entry : imports) {
        const auto [place, isNew] = places.try_emplace(canonicalDomain(entry.domain()), list.size());
        if (isNew)
            list.emplace_back(place->first, entry.version());
        list[place->second].second = std::max(list[place->second].second, entry.version());
    }
    return list;
}

class Builder {
public:
    Builder(onnx::ModelProto& proto, const std::filesystem::path& path, TensorReader& tensors,
            const Control& control)
        : proto_(proto), control_(control), tensors_(tensors) {
        model_.path = path;
    }

    Result<Model> build() {
        describeModel();
        addGraph(proto_.graph().name(), "");
        for (int place = 0; place < proto_.functions_size(); ++place) {
            const onnx::FunctionProto& function = proto_.functions(place);
            const std::string overload = overloadOf(function);
            const GraphId id = addGraph(function.name() + (overload.empty() ? "" : ":" + overload),
                                        fmt::format("fn{}/", place));
            model_.graphs.back().isFunction = true;
            operators_.addFunction(function, id);
        }

        const Opsets opsets = convertOpsets(proto_.opset_import());
        model_.nodes.reserve(static_cast<std::size_t>(proto_.graph().node_size()));
        Namespace names(mainGraphId, nullptr, opsets);
        readGraph(proto_.graph(), names);
        markTraining(names);
        for (int place = 0; place < proto_.functions_size(); ++place)
            readFunction(proto_.functions(place), GraphId(static_cast<std::size_t>(place) + 1), opsets);
        if (control_.stopped())
            return cancelled();

        wireUp(model_);
        inheritConstants();
        for (const std::vector<ModelWarning>& warnings :
             {tensors_.warnings(model_.values), operators_.warnings()})
            model_.warnings.insert(model_.warnings.end(), warnings.begin(), warnings.end());
        return std::move(model_);
    }

private:
    Value& value(ValueId id) { return model_.values[id.index]; }
    Graph& graph(GraphId id) { return model_.graphs[id.index]; }

    void describeModel() {
        model_.producer = trimmed(proto_.producer_name() + " " + proto_.producer_version());
        model_.irVersion = proto_.ir_version();
        model_.opsets = listOfImports(proto_.opset_import());
        for (const onnx::StringStringEntryProto& entry : proto_.metadata_props())
            model_.metadata.emplace_back(entry.key(), entry.value());
    }

    void reportFault(const std::string& message) {
        if (model_.warnings.size() < mostGraphFaults)
            model_.warnings.push_back({ModelWarning::Kind::InvalidGraph, printable(message), {}});
    }

    GraphId addGraph(std::string name, std::string idPrefix) {
        const GraphId id(model_.graphs.size());
        model_.graphs.push_back({.id = id, .name = std::move(name), .idPrefix = std::move(idPrefix)});
        return id;
    }

    ValueId define(Namespace& names, const std::string& name) {
        const ValueId id(model_.values.size());
        model_.values.push_back({.id = id, .graph = names.graph, .name = name});
        if (!names.values.try_emplace(name, id).second)
            reportFault(fmt::format("the value '{}' is defined twice; its readers get the first", name));
        return id;
    }

    /// The value of that name, captured through each body on the way to its definition.
    ValueId find(Namespace& names, const std::string& name) {
        if (const ValueId local = localValue(names, name))
            return local;
        const ValueId outer = names.outer != nullptr ? find(*names.outer, name) : ValueId();
        if (!outer)
            return {};
        names.captured.push_back(outer);
        const ValueId id = define(names, name);
        value(id).outer = outer;
        return id;
    }

    ValueId resolve(Namespace& names, const std::string& name) {
        if (const ValueId found = find(names, name))
            return found;
        reportFault(fmt::format("the value '{}' is read, but nothing defines it", name));
        return define(names, name);
    }

    void defineInitializer(Namespace& names, const std::string& name, std::shared_ptr<const Tensor> tensor) {
        Value& initializer = value(define(names, name));
        initializer.isInitializer = initializer.isConstant = true;
        initializer.type = typeOf(*tensor);
        initializer.tensor = std::move(tensor);
    }

    ValueId defineInput(Namespace& names, const std::string& name) {
        if (const ValueId known = localValue(names, name); known && value(known).isInitializer) {
            value(known).isOverridable = true;
            return known;
        }
        const ValueId id = define(names, name);
        value(id).isGraphInput = true;
        graph(names.graph).inputs.push_back(id);
        return id;
    }

    ValueId markOutput(Namespace& names, const std::string& name) {
        const ValueId id = resolve(names, name);
        value(id).isGraphOutput = true;
        graph(names.graph).outputs.push_back(id);
        return id;
    }

    static ValueId localValue(const Namespace& names, std::string_view name) {
        const auto found = names.values.find(name);
        return found == names.values.end() ? ValueId() : found->second;
    }

    void storeType(ValueId id, const onnx::TypeProto& proto) {
        if (id && !value(id).type.shape && proto.value_case() != onnx::TypeProto::VALUE_NOT_SET)
            value(id).type = convertType(proto);
    }

    void readGraph(const onnx::GraphProto& proto, Namespace& names) {
        const auto expected = static_cast<std::size_t>(proto.node_size()) +
                              static_cast<std::size_t>(proto.initializer_size()) +
                              static_cast<std::size_t>(proto.input_size());
        names.values.reserve(expected);
        if (names.graph == mainGraphId)
            model_.values.reserve(expected + expected / 8);
        for (const onnx::TensorProto& tensor : proto.initializer())
            defineInitializer(names, tensor.name(), tensors_.read(tensor));
        for (const onnx::SparseTensorProto& tensor : proto.sparse_initializer())
            defineInitializer(names, tensor.values().name(), tensors_.read(tensor));
        for (const onnx::ValueInfoProto& input : proto.input())
            storeType(defineInput(names, input.name()), input.type());
        readNodes(proto.node(), names);
        for (const onnx::ValueInfoProto& output : proto.output())
            storeType(markOutput(names, output.name()), output.type());
        for (const onnx::ValueInfoProto& info : proto.value_info())
            storeType(localValue(names, info.name()), info.type());
        for (const onnx::TensorAnnotation& annotation : proto.quantization_annotation())
            readAnnotation(annotation, names);
    }

    /// Where the name is defined, here or in a graph around this one. It is not captured.
    ValueId definitionNamed(const Namespace& names, const std::string& name) {
        const ValueId local = localValue(names, name);
        if (local && !value(local).outer)
            return local;
        return names.outer != nullptr ? definitionNamed(*names.outer, name) : ValueId();
    }

    void readAnnotation(const onnx::TensorAnnotation& proto, const Namespace& names) {
        Annotation annotation{definitionNamed(names, proto.tensor_name()), {}};
        for (const onnx::StringStringEntryProto& entry : proto.quant_parameter_tensor_names()) {
            if (const ValueId parameter =
                    annotation.parameters.emplace_back(definitionNamed(names, entry.value())))
                value(parameter).isNamedOutsideGraph = true;
        }
        graph(names.graph).annotations.push_back(std::move(annotation));
    }

    void markTraining(const Namespace& names) {
        const TrainingNames training = readTrainingInfo(proto_, tensors_);
        for (const std::string& name : training.used) {
            if (const ValueId id = localValue(names, name)) {
                value(id).isNamedOutsideGraph = true;
                value(id).isTrained = training.trained.contains(name);
            }
        }
    }

    void readFunction(const onnx::FunctionProto& proto, GraphId id, const Opsets& modelOpsets) {
        Opsets opsets = convertOpsets(proto.opset_import());
        opsets.insert(modelOpsets.begin(), modelOpsets.end());
        graph(id).opsets = listOfImports(proto.opset_import());
        Namespace names(id, nullptr, opsets);
        for (const std::string& input : proto.input())
            defineInput(names, input);
        readNodes(proto.node(), names);
        for (const std::string& output : proto.output())
            markOutput(names, output);
        for (const onnx::ValueInfoProto& info : valueInfoOf(proto))
            storeType(localValue(names, info.name()), info.type());
    }

    void readNodes(const NodeProtos& protos, Namespace& names) {
        // All outputs come first, since nodes may be stored in any order.
        std::uint32_t nextOutput = nextIndex(model_.values);
        for (const onnx::NodeProto& proto : protos) {
            for (const std::string& name : proto.output()) {
                if (!name.empty())
                    define(names, name);
            }
        }
        for (int place = 0; place < protos.size() && !control_.stopped(); ++place) {
            if (names.graph == mainGraphId && place % 1024 == 0)
                control_.report("Building the graph", static_cast<double>(place) / protos.size());
            readNode(protos[place], names, nextOutput);
        }
    }

    void readNode(const onnx::NodeProto& proto, Namespace& names, std::uint32_t& nextOutput) {
        Node node{.id = NodeId(model_.nodes.size()),
                  .graph = names.graph,
                  .op = operators_.operatorOf(proto, names.opsets),
                  .position = nextIndex(graph(names.graph).nodes),
                  .ownInputCount = static_cast<std::uint32_t>(proto.input_size()),
                  .name = proto.name(),
                  .scope = scopeOf(proto)};
        // The node takes its place now, ahead of the nodes of its bodies.
        model_.nodes.emplace_back();
        graph(names.graph).nodes.push_back(node.id);

        node.inputs.reserve(node.ownInputCount);
        for (const std::string& name : proto.input())
            node.inputs.push_back(name.empty() ? ValueId() : resolve(names, name));
        for (const onnx::AttributeProto& attribute : proto.attribute())
            readAttribute(attribute, node, names);
        for (const std::string& name : proto.output()) {
            node.outputs.push_back(name.empty() ? ValueId() : ValueId(nextOutput++));
            if (name.empty())
                continue;
            Value& output = value(node.outputs.back());
            output.producer = node.id;
            output.outputIndex = nextIndex(node.outputs) - 1;
            output.isConstant = node.op->isConstant;
            if (output.isConstant)
                output.tensor = constantOf(node);
            if (output.tensor)
                output.type = typeOf(*output.tensor);
        }
        model_.nodes[node.id.index] = std::move(node);
    }

    void readAttribute(const onnx::AttributeProto& proto, Node& node, Namespace& names) {
        node.attributes.push_back(convertAttribute(proto, tensors_));
        auto* bodies = std::get_if<std::vector<GraphId>>(&node.attributes.back().data);
        if (bodies == nullptr)
            return;
        if (proto.has_g())
            bodies->push_back(readBody(proto.g(), proto.name(), node, names));
        for (int place = 0; place < proto.graphs_size(); ++place)
            bodies->push_back(
                readBody(proto.graphs(place), fmt::format("{}[{}]", proto.name(), place), node, names));
    }

    GraphId readBody(const onnx::GraphProto& proto, const std::string& name, Node& owner, Namespace& outer) {
        const GraphId id =
            addGraph(name, fmt::format("{}{}/{}/", graph(outer.graph).idPrefix, owner.position, name));
        graph(id).owner = owner.id;
        owner.bodies.push_back(id);
        Namespace names(id, &outer, outer.opsets);
        readGraph(proto, names);
        for (const ValueId captured : names.captured) {
            if (std::find(owner.inputs.begin() + owner.ownInputCount, owner.inputs.end(), captured) ==
                owner.inputs.end())
                owner.inputs.push_back(captured);
        }
        return id;
    }

    /// A captured value always comes after the value that it stands for.
    void inheritConstants() {
        for (Value& inner : model_.values) {
            if (!inner.outer)
                continue;
            const Value& outer = value(inner.outer);
            inner.tensor = outer.tensor;
            inner.isConstant = outer.isConstant;
            inner.isInitializer = outer.isInitializer;
        }
    }

    onnx::ModelProto& proto_;
    const Control& control_;
    Model model_;
    TensorReader& tensors_;
    OperatorTable operators_{model_, tensors_};
};

} // namespace

Result<Model> buildModel(onnx::ModelProto& proto, const std::filesystem::path& path, TensorReader& tensors,
                         const Control& control) {
    return Builder(proto, path, tensors, control).build();
}

} // namespace opscope
