#include "core/io/assembly.h"

#include "core/graph/nesting.h"
#include "core/io/amendments.h"
#include "core/onnx/model_source.h"
#include "core/onnx/newer_fields.h"
#include "core/onnx/proto_conversion.h"
#include "core/onnx/proto_making.h"
#include "core/onnx/proto_visitor.h"

#include <algorithm>

namespace opscope {
namespace {

using google::protobuf::RepeatedPtrField;

class Assembler {
public:
    Assembler(const Blueprint& blueprint, onnx::ModelProto& proto)
        : blueprint_(blueprint),
          model_(*blueprint.source),
          parts_(partsOf(model_)),
          proto_(proto),
          tensors_(model_.source->tensors.forDerivedModel()),
          reconnects_(!blueprint.readAs.empty() || !blueprint.valueNames.empty() ||
                      !blueprint.spareNames.empty()),
          restatesTypes_(blueprint.boundary.has_value()) {}

    Result<Assembled> run() {
        proto_ = *parts_.model;
        if (blueprint_.boundary)
            fillPiece(*blueprint_.boundary, *proto_.mutable_graph());
        else
            fillGraph(mainGraphId, *proto_.mutable_graph());
        isLifting_ = false;
        restatesTypes_ = false;
        if (blueprint_.boundary) {
            for (const GraphId id : blueprint_.boundary->functions)
                fillFunction(id, *proto_.add_functions() = *parts_.functions.at(id));
        } else {
            for (const auto& [id, function] : parts_.functions) {
                if (!blueprint_.droppedFunctions.contains(id))
                    fillFunction(id, *proto_.add_functions() = *function);
            }
        }
        for (const auto& entry : blueprint_.plans)
            addImports(entry.second.imports, *proto_.mutable_opset_import());
        if (blueprint_.opset > 0)
            setOpset(blueprint_.opset, proto_);
        if (!fault_.empty())
            return failure(fault_);
        return Assembled{std::move(origins_), std::move(tensors_)};
    }

private:
    const GraphPlan* planOf(GraphId id) const {
        const auto found = blueprint_.plans.find(id);
        return found == blueprint_.plans.end() ? nullptr : &found->second;
    }

    const Tensor* newTensorOf(ValueId id) const {
        const auto found = blueprint_.tensors.find(id);
        return found == blueprint_.tensors.end() ? nullptr : &found->second;
    }

    ValueId valueRead(ValueId id) const {
        id = definitionOf(model_, id);
        const auto other = blueprint_.readAs.find(id);
        return other == blueprint_.readAs.end() ? id : other->second;
    }

    std::string nameRead(ValueId id) const {
        id = valueRead(id);
        return id ? blueprint_.nameOf(id) : std::string();
    }

    void fillNodes(GraphId id, RepeatedPtrField<onnx::NodeProto>& nodes) {
        const GraphPlan* plan = planOf(id);
        if (plan == nullptr) {
            for (const NodeId node : model_[id].sorted)
                clone(model_[node], *nodes.Add());
            return;
        }
        for (const auto& step : plan->steps) {
            if (const auto* node = std::get_if<NodeId>(&step))
                clone(model_[*node], *nodes.Add());
            else if (const auto* made = std::get_if<NewNode>(&step))
                make(*made, *nodes.Add());
            else
                decode(std::get<EncodedNode>(step), *nodes.Add());
        }
    }

    void decode(const EncodedNode& node, onnx::NodeProto& proto) {
        if (!parseStructure(node.message, proto))
            fault_ = "the bodies would be nested too deeply";
        const std::size_t place = origins_.size();
        ProtoVisitor{[](onnx::TensorProto&, TensorRole) {},
                     [&](onnx::NodeProto&) { origins_.emplace_back(); }}
            .visit(proto);
        origins_[place] = node.origin;
    }

    void clone(const Node& node, onnx::NodeProto& proto) {
        origins_.push_back(node.id);
        proto = *parts_.nodes[node.id.index];
        if (const auto name = blueprint_.nodeNames.find(node.id); name != blueprint_.nodeNames.end())
            proto.set_name(name->second);
        if (reconnects_)
            reconnect(node, proto);
        if (const auto changed = blueprint_.attributes.find(node.id); changed != blueprint_.attributes.end())
            setAttributes(model_, changed->second, proto);
        if (const Tensor* tensor =
                node.op->isConstant && !node.outputs.empty() ? newTensorOf(node.outputs[0]) : nullptr)
            setElementsOfConstant(*tensor, proto, tensors_);
        auto next = node.bodies.begin();
        forEachBody(proto, [&](onnx::GraphProto& body) { fillGraph(*next++, body); });
        if (isLifting_)
            bindReferences(node, proto);
    }

    void reconnect(const Node& node, onnx::NodeProto& proto) const {
        for (int slot = 0; slot < proto.input_size(); ++slot)
            proto.set_input(slot, nameRead(node.inputs[static_cast<std::size_t>(slot)]));
        for (int slot = 0; const ValueId output : node.outputs) {
            if (const auto spare = blueprint_.spareNames.find(output); spare != blueprint_.spareNames.end())
                proto.set_output(slot, spare->second);
            else if (output)
                proto.set_output(slot, blueprint_.nameOf(output));
            ++slot;
        }
        renameShardedTensors(*parts_.nodes[node.id.index], proto);
    }

    /// The calls that lead to the function which `node` is lifted out of, outermost first.
    std::vector<NodeId> callsAround(NodeId node) const {
        const std::map<GraphId, NodeId>& callOf = blueprint_.boundary->calls;
        std::vector<NodeId> calls;
        while (calls.size() < callOf.size()) {
            const auto call = callOf.find(outermostGraph(model_, model_[node].graph));
            if (call == callOf.end())
                break;
            node = *calls.insert(calls.begin(), call->second);
        }
        return calls;
    }

    void bindReferences(const Node& node, onnx::NodeProto& proto) {
        for (int place = proto.attribute_size() - 1; place >= 0; --place) {
            if (proto.attribute(place).ref_attr_name().empty())
                continue;
            const Attribute& reference = node.attributes[static_cast<std::size_t>(place)];
            const BoundAttribute bound = bindAttribute(model_, node.id, reference, callsAround(node.id));
            if (bound.attribute == nullptr) {
                proto.mutable_attribute()->DeleteSubrange(place, 1);
                continue;
            }
            if (std::holds_alternative<std::vector<GraphId>>(bound.attribute->data))
                fault_ =
                    model_.mention(node.id) + " gets a body from its function's call; take the call instead";
            (*proto.mutable_attribute(place) = protoOf(model_, bound)).set_name(reference.name);
        }
    }

    void make(const NewNode& node, onnx::NodeProto& proto) {
        origins_.emplace_back();
        proto.set_op_type(node.type);
        if (!node.domain.empty())
            proto.set_domain(node.domain);
        if (!node.name.empty())
            proto.set_name(node.name);
        for (const Operand& input : node.inputs) {
            const auto* id = std::get_if<ValueId>(&input);
            proto.add_input(id != nullptr ? nameRead(*id) : std::get<std::string>(input));
        }
        for (const Operand& output : node.outputs) {
            const auto* id = std::get_if<ValueId>(&output);
            proto.add_output(id != nullptr ? blueprint_.nameOf(*id) : std::get<std::string>(output));
        }
        for (const NewAttribute& attribute : node.attributes)
            makeAttribute(model_, attribute, *proto.add_attribute());
        if (node.replaces)
            copyMetadata(*parts_.nodes[node.replaces.index], proto);
    }

    static void setName(auto& entry, const std::string& name) { entry.set_name(name); }
    static void setName(onnx::SparseTensorProto& entry, const std::string& name) {
        entry.mutable_values()->set_name(name);
    }

    template <typename Entry>
    void copyList(const RepeatedPtrField<Entry>& from, const std::vector<ValueId>& values,
                  RepeatedPtrField<Entry>& to) {
        for (int place = 0; const ValueId id : values) {
            const Entry& entry = from[place++];
            const bool becomesDense =
                std::is_same_v<Entry, onnx::SparseTensorProto> && newTensorOf(id) != nullptr;
            if (blueprint_.droppedValues.contains(id) || becomesDense)
                continue;
            Entry& copy = *to.Add() = entry;
            if (id && reconnects_)
                setName(copy, nameRead(id));
            if constexpr (std::is_same_v<Entry, onnx::ValueInfoProto>)
                restate(id, copy);
            if constexpr (std::is_same_v<Entry, onnx::TensorProto>) {
                if (const Tensor* tensor = newTensorOf(id))
                    setElements(*tensor, copy, tensors_);
            }
        }
    }

    /// Replaces a stored type by the blueprint's or, in a cut, by the inferred one where that differs.
    void restate(ValueId id, onnx::ValueInfoProto& info) const {
        if (const auto type = blueprint_.types.find(definitionOf(model_, id)); type != blueprint_.types.end())
            setType(type->second, info);
        if (!restatesTypes_ || !id || model_[id].tensor || model_[id].type.element == ElementType::Unknown)
            return;
        const Value& value = model_[id];
        const ValueType stored = convertType(info.type());
        const auto holds = [](const Dimension& said, const Dimension& found) {
            return said == found || !said.known();
        };
        const bool isTrue = !stored.shape ||
                            (value.type.shape && std::ranges::equal(*stored.shape, *value.type.shape, holds));
        if (!isTrue || contradict(stored, value.type))
            makeType(value.type, *info.mutable_type());
    }

    void fillGraph(GraphId id, onnx::GraphProto& graph) {
        const SourceParts::Contents& contents = parts_.graphs[id.index];
        const onnx::GraphProto& lists = *contents.lists;
        fillNodes(id, *graph.mutable_node());
        copyList(lists.input(), contents.inputs, *graph.mutable_input());
        if (id == mainGraphId && blueprint_.freezesInputs && model_.irVersion >= firstIrWithPlainWeights)
            dropOverridableInputs(graph);
        copyList(lists.value_info(), contents.declarations, *graph.mutable_value_info());
        copyList(lists.initializer(), contents.weights, *graph.mutable_initializer());
        copyList(lists.sparse_initializer(), contents.sparseWeights, *graph.mutable_sparse_initializer());
        for (const ValueId weight : contents.sparseWeights) {
            if (const Tensor* dense = newTensorOf(weight)) {
                graph.add_initializer()->set_name(blueprint_.nameOf(weight));
                setElements(*dense, *graph.mutable_initializer()->rbegin(), tensors_);
            }
        }
        keepAnnotations(id, graph);
        *graph.mutable_output() = lists.output();
        for (int place = 0; const ValueId output : contents.outputs) {
            onnx::ValueInfoProto& info = *graph.mutable_output(place++);
            if (reconnects_)
                info.set_name(nameRead(output));
            restate(output, info);
        }
        if (id == mainGraphId && blueprint_.outputs)
            replaceOutputs(graph);

        const GraphPlan* plan = planOf(id);
        if (plan == nullptr)
            return;
        for (const TypedValue& declared : plan->declarations) {
            if (parts_.values[declared.value.index].declaration == nullptr)
                declare(declared, *graph.add_value_info());
        }
        for (const NewWeight& weight : plan->weights) {
            onnx::TensorProto& tensor = *graph.add_initializer();
            makeTensor(weight.tensor, tensor);
            tensor.set_name(weight.name);
            if (model_.irVersion < firstIrWithPlainWeights) {
                graph.add_input()->set_name(weight.name);
                makeType(typeOf(weight.tensor), *graph.mutable_input()->rbegin()->mutable_type());
            }
        }
    }

    /// The type of a value that is no output any more stays, since inference may not find it.
    void replaceOutputs(onnx::GraphProto& graph) const {
        const std::vector<ValueId>& earlier = parts_.graphs.front().outputs;
        const std::vector<ValueId>& declared = parts_.graphs.front().declarations;
        std::set<ValueId> stated(declared.begin(), declared.end());
        RepeatedPtrField<onnx::ValueInfoProto> former;
        former.Swap(graph.mutable_output());
        for (const TypedValue& output : *blueprint_.outputs) {
            stated.insert(output.value);
            if (const auto kept = std::ranges::find(earlier, output.value); kept != earlier.end())
                *graph.add_output() = former[static_cast<int>(kept - earlier.begin())];
            else
                declare(output, *graph.add_output());
        }
        for (int place = 0; const ValueId value : earlier) {
            if (model_[value].producer && !blueprint_.droppedValues.contains(value) &&
                stated.insert(value).second)
                *graph.add_value_info() = former[place];
            ++place;
        }
    }

    void dropOverridableInputs(onnx::GraphProto& graph) const {
        std::set<std::string_view> frozen;
        for (const ValueId input : parts_.graphs.front().inputs) {
            if (input && model_[input].isOverridable)
                frozen.insert(blueprint_.nameOf(input));
        }
        auto& inputs = *graph.mutable_input();
        inputs.erase(
            std::remove_if(inputs.begin(), inputs.end(),
                           [&](const onnx::ValueInfoProto& input) { return frozen.contains(input.name()); }),
            inputs.end());
    }

    void fillFunction(GraphId id, onnx::FunctionProto& function) {
        fillNodes(id, *function.mutable_node());
        for (int place = 0; reconnects_ && place < function.input_size(); ++place)
            function.set_input(place, blueprint_.nameOf(model_[id].inputs[static_cast<std::size_t>(place)]));
        for (int place = 0; reconnects_ && place < function.output_size(); ++place)
            function.set_output(place, nameRead(model_[id].outputs[static_cast<std::size_t>(place)]));
        const GraphPlan* plan = planOf(id);
        if (plan != nullptr)
            addImports(plan->imports, *function.mutable_opset_import());
        if (plan != nullptr || reconnects_ || !blueprint_.types.empty())
            updateStoredTypes(model_[id], function);
    }

    void updateStoredTypes(const Graph& graph, onnx::FunctionProto& function) const {
        std::vector<onnx::ValueInfoProto> infos = valueInfoOf(function);
        if (infos.empty())
            return;
        std::map<std::string_view, ValueId> values;
        for (const ValueId input : graph.inputs)
            values.emplace(model_[input].name, input);
        for (const NodeId node : graph.nodes) {
            for (const ValueId output : model_[node].outputs) {
                if (output && !blueprint_.droppedValues.contains(output))
                    values.emplace(model_[output].name, output);
            }
        }
        std::erase_if(infos, [&](const onnx::ValueInfoProto& info) { return !values.contains(info.name()); });
        for (onnx::ValueInfoProto& info : infos) {
            const ValueId value = values.at(info.name());
            info.set_name(nameRead(value));
            restate(value, info);
        }
        setValueInfoOf(function, infos);
    }

    /// The stored declaration where there is one, for it may say more than a ValueType can.
    void declare(const TypedValue& typed, onnx::ValueInfoProto& info) const {
        if (const onnx::ValueInfoProto* stored = parts_.values[typed.value.index].declaration)
            info = *stored;
        info.set_name(blueprint_.portNameOf(typed.value));
        if (convertType(info.type()) != typed.type)
            makeType(typed.type, *info.mutable_type());
    }

    void fillPiece(const Boundary& boundary, onnx::GraphProto& graph) {
        // It names values of the whole model.
        proto_.clear_training_info();
        if (graph.name().empty())
            graph.set_name("main");
        isLifting_ = !parts_.functions.empty();
        fillNodes(mainGraphId, *graph.mutable_node());

        std::set<ValueId> declared;
        for (const TypedValue& input : boundary.inputs)
            declare(input, *graph.add_input());
        for (const TypedValue& output : boundary.outputs) {
            declare(output, *graph.add_output());
            declared.insert(output.value);
        }
        for (const ValueId weight : boundary.weights)
            bringWeight(model_[weight], graph);
        for (const auto& step : planOf(mainGraphId)->steps) {
            const auto* cloned = std::get_if<NodeId>(&step);
            for (const ValueId inner : cloned != nullptr ? model_[*cloned].outputs : std::vector<ValueId>()) {
                if (!inner || declared.contains(inner))
                    continue;
                if (const onnx::ValueInfoProto* stored = parts_.values[inner.index].declaration) {
                    onnx::ValueInfoProto& info = *graph.add_value_info() = *stored;
                    info.set_name(blueprint_.nameOf(inner));
                    restate(inner, info);
                }
            }
        }
        for (const auto& [from, place] : boundary.annotations)
            annotate(from, place, graph);
    }

    void bringWeight(const Value& weight, onnx::GraphProto& graph) const {
        const SourceParts::OfValue& stored = parts_.values[weight.id.index];
        if (stored.weight != nullptr)
            setName(*graph.add_initializer() = *stored.weight, blueprint_.nameOf(weight.id));
        else if (stored.sparseWeight != nullptr)
            setName(*graph.add_sparse_initializer() = *stored.sparseWeight, blueprint_.nameOf(weight.id));
        if (weight.isOverridable && stored.declaration != nullptr)
            setName(*graph.add_input() = *stored.declaration, blueprint_.nameOf(weight.id));
        else if (model_.irVersion < firstIrWithPlainWeights)
            declare({weight.id, weight.type}, *graph.add_input());
    }

    /// Copies an annotation under the names that its values have now, unless one of them is gone.
    bool annotate(GraphId from, std::size_t place, onnx::GraphProto& graph) const {
        const Annotation& annotation = model_[from].annotations[place];
        const auto isGone = [&](ValueId id) {
            id = valueRead(id);
            return !id || (blueprint_.droppedValues.contains(id) && !blueprint_.valueNames.contains(id));
        };
        if (isGone(annotation.value) || std::ranges::any_of(annotation.parameters, isGone))
            return false;
        onnx::TensorAnnotation& copy = *graph.add_quantization_annotation() =
            parts_.graphs[from.index].lists->quantization_annotation(static_cast<int>(place));
        copy.set_tensor_name(nameRead(annotation.value));
        for (int entry = 0; const ValueId parameter : annotation.parameters)
            copy.mutable_quant_parameter_tensor_names(entry++)->set_value(nameRead(parameter));
        return true;
    }

    /// The annotation of a value that is replaced goes to its successor, unless that has one.
    void keepAnnotations(GraphId id, onnx::GraphProto& graph) const {
        if (blueprint_.plans.empty() && !reconnects_) {
            *graph.mutable_quantization_annotation() =
                parts_.graphs[id.index].lists->quantization_annotation();
            return;
        }
        const std::vector<Annotation>& annotations = model_[id].annotations;
        std::set<ValueId> annotated;
        for (const bool handedOn : {false, true}) {
            for (std::size_t place = 0; place < annotations.size(); ++place) {
                const ValueId value = valueRead(annotations[place].value);
                if (handedOn == (value != annotations[place].value) && !annotated.contains(value) &&
                    annotate(id, place, graph))
                    annotated.insert(value);
            }
        }
    }

    const Blueprint& blueprint_;
    const Model& model_;
    const SourceParts& parts_;
    onnx::ModelProto& proto_;
    TensorReader tensors_;
    bool reconnects_;
    /// In a cut, but not in its functions, whose types differ from call to call.
    bool restatesTypes_;
    /// Whether the nodes being cloned may have left their function.
    bool isLifting_ = false;
    std::vector<NodeId> origins_;
    std::string fault_;
};

} // namespace

Result<Assembled> assemble(const Blueprint& blueprint, onnx::ModelProto& proto) {
    return Assembler(blueprint, proto).run();
}

} // namespace opscope
