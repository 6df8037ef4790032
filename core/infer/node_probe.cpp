#include "core/infer/node_probe.h"

#include "core/onnx/emptied_tensors.h"
#include "core/onnx/model_source.h"
#include "core/onnx/proto_conversion.h"
#include "core/onnx/proto_making.h"
#include "core/onnx/proto_visitor.h"
#include "core/onnx/signatures.h"
#include "core/onnx/worker_tasks.h"
#include "core/rules/fact.h"

#include <onnx/defs/schema.h>

#include <algorithm>

namespace opscope {
namespace {

/// Nothing unless all its elements are numbers.
std::optional<onnx::TensorProto> dataOf(Fact& fact) {
    const auto sizes = fact.shape ? numbersOf(*fact.shape) : std::nullopt;
    if (!sizes || fact.readElements() == nullptr)
        return std::nullopt;
    onnx::TensorProto proto;
    proto.set_data_type(static_cast<int>(fact.element));
    proto.mutable_dims()->Add(sizes->begin(), sizes->end());
    for (const Element& element : *fact.elements) {
        if (!element.real && !element.whole.isNumber())
            return std::nullopt;
        const std::int64_t integer = element.whole.number().value_or(0);
        const double real = element.real.value_or(static_cast<double>(integer) /
                                                  static_cast<double>(element.divisor.number().value_or(1)));
        switch (fact.element) {
        case ElementType::Int64: proto.add_int64_data(integer); break;
        case ElementType::Int32: proto.add_int32_data(static_cast<std::int32_t>(integer)); break;
        case ElementType::Float32: proto.add_float_data(static_cast<float>(real)); break;
        case ElementType::Float64: proto.add_double_data(real); break;
        default: return std::nullopt;
        }
    }
    return proto;
}

} // namespace

/// The model of one node, and what is asked about it.
class NodeProbe::Question {
public:
    Question(OnnxTask task, const std::string& domain, const std::string& type, std::int64_t opset,
             std::int64_t irVersion = onnx::IR_VERSION)
        : task_(task),
          model_(newMessage<onnx::ModelProto>(arena_)),
          node_(*model_.mutable_graph()->add_node()) {
        model_.set_ir_version(irVersion);
        onnx::OperatorSetIdProto& import = *model_.add_opset_import();
        import.set_domain(domain);
        import.set_version(opset);
        node_.set_domain(domain);
        node_.set_op_type(type);
    }

    /// Null is an empty slot. `fact` may have the elements.
    void addInput(const ValueType* type, Fact* fact = nullptr) {
        const std::string name = type != nullptr ? "i" + std::to_string(node_.input_size()) : "";
        node_.add_input(name);
        if (type == nullptr || type->dtype().empty())
            return;
        if (std::optional<onnx::TensorProto> data = fact != nullptr ? dataOf(*fact) : std::nullopt) {
            data->set_name(name);
            *model_.mutable_graph()->add_initializer() = *data;
            return;
        }
        onnx::ValueInfoProto& input = *model_.mutable_graph()->add_input();
        input.set_name(name);
        makeType(*type, *input.mutable_type());
    }

    void addOutput(bool isPresent) { node_.add_output(isPresent ? std::to_string(node_.output_size()) : ""); }

    onnx::NodeProto& node() { return node_; }

    void emptyTensorsOnDisk() {
        ProtoVisitor{[](onnx::TensorProto& tensor, TensorRole) { emptyIfOnDisk(tensor); },
                     {},
                     [](onnx::SparseTensorProto& sparse) { emptyIfOnDisk(sparse); }}
            .visit(node_);
    }

    /// The model's bytes, then one for the task.
    std::string key() const { return model_.SerializeAsString() + static_cast<char>(task_); }

    Types ask(std::string_view key, const Control& control) const {
        const WorkerReply reply =
            askOnnx(task_, {.subject = "ONNX", .bytes = key.substr(0, key.size() - 1)}, control);
        if (!reply)
            return tl::unexpected(reply.error().asError());
        std::vector<ValueType> types;
        for (onnx::TypeProto type; const std::string_view bytes : splitParts(*reply))
            types.push_back(parseStructure(bytes, type) ? convertType(type) : ValueType());
        types.resize(static_cast<std::size_t>(node_.output_size()));
        return types;
    }

private:
    OnnxTask task_;
    google::protobuf::Arena arena_;
    onnx::ModelProto& model_;
    onnx::NodeProto& node_;
};

NodeProbe::Types NodeProbe::ask(const Question& question) {
    std::string key = question.key();
    if (const auto known = verdicts_.find(key); known != verdicts_.end())
        return known->second;
    Types answer = question.ask(key, control_);
    if (answer || answer.error().kind == Error::Kind::Failed)
        verdicts_.emplace(std::move(key), answer);
    return answer;
}

Result<void> NodeProbe::check(const Node& node, std::int64_t opset) {
    const onnx::NodeProto& stored = *partsOf(model_).nodes[node.id.index];
    Question question(OnnxTask::CheckNode, node.domain(), node.type(), opset,
                      std::clamp<std::int64_t>(model_.irVersion, 1, onnx::IR_VERSION));
    const ValueType untyped;
    for (const std::string& name : stored.input())
        question.addInput(name.empty() ? nullptr : &untyped);
    for (const std::string& name : stored.output())
        question.addOutput(!name.empty());
    *question.node().mutable_attribute() = stored.attribute();
    question.emptyTensorsOnDisk();
    Types verdict = ask(question);
    // The complaint may quote the name.
    if (!verdict && verdict.error().kind == Error::Kind::Failed) {
        question.node().set_name(stored.name());
        verdict = ask(question);
    }
    return verdict.map([](const auto&) {});
}

NodeProbe::Types NodeProbe::infer(const Node& node, std::span<Fact* const> inputs,
                                  std::span<const NodeId> calls) {
    const onnx::OpSchema* schema =
        onnx::OpSchemaRegistry::Schema(node.type(), node.op->schemaVersion, node.domain());
    if (schema == nullptr || !schema->has_type_and_shape_inference_function() || !node.bodies.empty())
        return std::vector<ValueType>(node.outputs.size());

    Question question(OnnxTask::InferNode, schema->domain(), schema->Name(), schema->SinceVersion());
    for (Fact* input : inputs) {
        const ValueType type = input != nullptr ? typeOf(*input) : ValueType();
        question.addInput(input != nullptr ? &type : nullptr, input);
    }
    for (std::size_t slot = 0; slot < node.outputs.size(); ++slot)
        question.addOutput(true);
    for (const Attribute& attribute : node.attributes) {
        if (const BoundAttribute bound = bindAttribute(model_, node.id, attribute, calls);
            bound.attribute != nullptr)
            (*question.node().add_attribute() = protoOf(model_, bound)).set_name(attribute.name);
    }
    return ask(question);
}

NodeProbe::Types NodeProbe::judge(const NewNode& node, std::span<const NewInput> inputs, std::int64_t opset) {
    Question question(OnnxTask::CheckAndInferNode, node.domain, node.type, opset);
    for (const NewInput& input : inputs) {
        const ValueType type = input.constant ? typeOf(*input.constant) : input.type;
        Fact constant = input.constant ? factOf(*input.constant) : Fact();
        question.addInput(input.isPresent ? &type : nullptr, &constant);
    }
    for (const Operand& output : node.outputs)
        question.addOutput(output != Operand());
    for (const NewAttribute& attribute : node.attributes) {
        onnx::AttributeProto& made = *question.node().add_attribute();
        makeAttribute(model_, attribute, made);
        // Only the calls of the function know its value.
        if (made.has_ref_attr_name())
            return std::vector<ValueType>(node.outputs.size());
    }
    question.emptyTensorsOnDisk();
    return ask(question);
}

} // namespace opscope
