#include "core/infer/node_inference.h"

#include "core/check/model_check.h"
#include "core/graph/encoding.h"
#include "core/infer/guarded_schemas.h"
#include "core/infer/type_oracle.h"
#include "core/onnx/model_source.h"
#include "core/onnx/newer_fields.h"
#include "core/onnx/proto_making.h"
#include "core/onnx/signatures.h"

#include <cmath>

namespace opscope {
namespace {

std::optional<onnx::TensorProto> dataOf(const Known& known) {
    if (!known.elements || !known.type.shape)
        return std::nullopt;
    onnx::TensorProto proto;
    proto.set_data_type(static_cast<int>(known.type.element));
    for (const Dimension& dimension : *known.type.shape)
        proto.add_dims(dimension.size);
    for (const double number : *known.elements) {
        switch (known.type.element) {
        case ElementType::Int64: proto.add_int64_data(toInteger(number)); break;
        case ElementType::Int32: proto.add_int32_data(static_cast<std::int32_t>(toInteger(number))); break;
        case ElementType::Float32: proto.add_float_data(static_cast<float>(number)); break;
        case ElementType::Float64: proto.add_double_data(number); break;
        default: return std::nullopt;
        }
    }
    return proto;
}

const onnx::AttributeProto* named(const auto& attributes, const std::string& name) {
    const auto found = std::find_if(attributes.begin(), attributes.end(),
                                    [&](const onnx::AttributeProto& each) { return each.name() == name; });
    return found == attributes.end() ? nullptr : &*found;
}

/// What an attribute stands for in these calls; nothing if they leave it out.
std::optional<onnx::AttributeProto> resolved(const Model& model, const onnx::AttributeProto& attribute,
                                             std::span<const NodeId> calls) {
    const std::string& wanted = attribute.ref_attr_name();
    if (wanted.empty())
        return attribute;
    if (calls.empty())
        return std::nullopt;
    const SourceParts& parts = partsOf(model);
    if (const onnx::AttributeProto* given = named(parts.nodes[calls.back().index]->attribute(), wanted))
        return resolved(model, *given, calls.first(calls.size() - 1));
    const auto defaults = defaultsOf(*parts.functions.at(model[calls.back()].op->function));
    const onnx::AttributeProto* usual = named(defaults, wanted);
    return usual != nullptr ? std::optional(*usual) : std::nullopt;
}

/// Reads a graph of one node. It has an input and an initializer for each slot, which are blank where nothing
/// is known.
class Context final : public onnx::InferenceContext {
public:
    explicit Context(const onnx::GraphProto& graph)
        : outputs(static_cast<std::size_t>(graph.node(0).output_size())), graph_(graph) {}

    const onnx::AttributeProto* getAttribute(const std::string& name) const override {
        return named(graph_.node(0).attribute(), name);
    }
    std::size_t getNumInputs() const override { return static_cast<std::size_t>(graph_.input_size()); }
    const onnx::TypeProto* getInputType(std::size_t slot) const override {
        const onnx::ValueInfoProto& input = graph_.input(checked(slot));
        return input.has_type() ? &input.type() : nullptr;
    }
    const onnx::TensorProto* getInputData(std::size_t slot) const override {
        const onnx::TensorProto& data = graph_.initializer(checked(slot));
        return data.has_data_type() ? &data : nullptr;
    }
    std::size_t getNumOutputs() const override { return outputs.size(); }
    onnx::TypeProto* getOutputType(std::size_t slot) override { return &outputs.at(slot); }
    onnx::GraphInferencer* getGraphAttributeInferencer(const std::string& /*name*/) override {
        return nullptr;
    }
    const onnx::SparseTensorProto* getInputSparseData(std::size_t /*slot*/) const override { return nullptr; }
    const onnx::TensorShapeProto* getSymbolicInput(std::size_t /*slot*/) const override { return nullptr; }

    std::vector<onnx::TypeProto> outputs;

private:
    int checked(std::size_t slot) const {
        if (slot >= getNumInputs())
            throw std::out_of_range("it has too few inputs");
        return static_cast<int>(slot);
    }

    const onnx::GraphProto& graph_;
};

/// Inference functions divide by these once all sizes are known.
std::optional<std::string> zeroDivisor(const Context& context) {
    for (const char* name : {"strides", "blocksize", "num_outputs", "q_num_heads", "kv_num_heads"}) {
        const onnx::AttributeProto* attribute = context.getAttribute(name);
        if (attribute != nullptr &&
            (attribute->ints_size() > 0 ? std::ranges::min(attribute->ints()) : attribute->i()) <= 0)
            return name;
    }
    return std::nullopt;
}

Result<std::vector<onnx::TypeProto>> inferAlone(onnx::ModelProto& probe, const GuardedSchemas& schemas) {
    const onnx::NodeProto& node = probe.graph().node(0);
    const onnx::OpSchema* schema =
        schemas.GetSchema(node.op_type(), static_cast<int>(probe.opset_import(0).version()), node.domain());
    Context context(probe.graph());
    if (const std::optional<std::string> name = zeroDivisor(context))
        return failure("the attribute " + *name + " must be above zero");
    try {
        schema->GetTypeAndShapeInferenceFunction()(context);
    } catch (const std::exception& error) {
        if (schemas.failureCount() > 0)
            return failure(oneLine(error.what()));
        context.outputs.clear();
    }
    return context.outputs;
}

} // namespace

std::int64_t toInteger(double number) {
    if (std::abs(number) < 0x1p63)
        return static_cast<std::int64_t>(number);
    return number > 0 ? std::numeric_limits<std::int64_t>::max() : std::numeric_limits<std::int64_t>::min();
}

Known knownOf(const Value& value) {
    Known known{value.type, {}};
    // Floats bear on shapes only as the scales of a resize or the bounds of a range.
    if (!value.tensor || value.type.element == ElementType::String ||
        value.tensor->elementCount() > (isFloating(value.type.element) ? 8 : 64) ||
        std::holds_alternative<Tensor::Sparse>(value.tensor->storage))
        return known;
    if (const auto elements = value.tensor->read(0, value.tensor->elementCount())) {
        known.elements.emplace();
        for (const Scalar& element : *elements)
            known.elements->push_back(asReal(element));
    }
    return known;
}

NodeInference::NodeInference(const Model& model)
    : model_(model), oracle_(std::make_unique<TypeOracle>(inferAlone)) {}
NodeInference::~NodeInference() = default;

Result<std::vector<ValueType>> NodeInference::infer(const Node& node, std::span<const Known* const> inputs,
                                                    std::span<const NodeId> calls,
                                                    const std::string& asType) {
    const onnx::OpSchema* schema =
        asType.empty() ? onnx::OpSchemaRegistry::Schema(node.type(), node.op->schemaVersion, node.domain())
                       : onnx::OpSchemaRegistry::Schema(asType, newestKnownOpset(""), "");
    if (schema == nullptr || !schema->has_type_and_shape_inference_function() || !node.bodies.empty())
        return std::vector<ValueType>(node.outputs.size());

    // Without names, the same question comes from each layer of a model and is answered once.
    google::protobuf::Arena arena;
    auto& probe = newMessage<onnx::ModelProto>(arena);
    probe.add_opset_import()->set_version(schema->SinceVersion());
    onnx::GraphProto& graph = *probe.mutable_graph();
    onnx::NodeProto& proto = *graph.add_node();
    proto.set_op_type(schema->Name());
    proto.set_domain(schema->domain());
    for (std::size_t slot = 0; slot < node.outputs.size(); ++slot)
        proto.add_output();
    for (const onnx::AttributeProto& attribute : partsOf(model_).nodes[node.id.index]->attribute()) {
        if (std::optional<onnx::AttributeProto> given = resolved(model_, attribute, calls)) {
            given->set_name(attribute.name());
            *proto.add_attribute() = std::move(*given);
        }
    }
    for (const Known* known : inputs) {
        onnx::ValueInfoProto& input = *graph.add_input();
        onnx::TensorProto& data = *graph.add_initializer();
        if (known == nullptr || known->type.dtype().empty())
            continue;
        makeType(known->type, *input.mutable_type());
        if (std::optional<onnx::TensorProto> elements = dataOf(*known))
            data = std::move(*elements);
    }
    return oracle_->ask(probe);
}

} // namespace opscope
