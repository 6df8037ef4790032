#include "core/io/node_inference.h"

#include "core/graph/encoding.h"
#include "core/io/guarded_schemas.h"
#include "core/io/model_check.h"
#include "core/io/model_source.h"
#include "core/io/newer_fields.h"
#include "core/io/proto_conversion.h"
#include "core/io/proto_making.h"
#include "core/io/signatures.h"

#include <cmath>
#include <list>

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

class Context final : public onnx::InferenceContext {
public:
    Context(const Model& model, const Node& node, std::span<const Known* const> inputs,
            std::span<const NodeId> calls)
        : outputs(node.outputs.size()), model_(model), node_(node), calls_(calls) {
        for (const Known* known : inputs) {
            Input& input = inputs_.emplace_back();
            if (known == nullptr || known->type.dtype().empty())
                continue;
            makeType(known->type, input.type.emplace());
            input.data = dataOf(*known);
        }
    }

    const onnx::AttributeProto* getAttribute(const std::string& name) const override {
        const onnx::AttributeProto* found = find(node_.id, name);
        for (auto call = calls_.rbegin(); found != nullptr && !found->ref_attr_name().empty(); ++call) {
            if (call == calls_.rend())
                return nullptr;
            const std::string& wanted = found->ref_attr_name();
            found = find(*call, wanted);
            if (found == nullptr)
                return defaultOf(model_[*call].op->function, wanted);
        }
        return found;
    }

    std::size_t getNumInputs() const override { return inputs_.size(); }
    const onnx::TypeProto* getInputType(std::size_t slot) const override {
        return get(inputs_.at(slot).type);
    }
    const onnx::TensorProto* getInputData(std::size_t slot) const override {
        return get(inputs_.at(slot).data);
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
    struct Input {
        std::optional<onnx::TypeProto> type;
        std::optional<onnx::TensorProto> data;
    };

    template <typename Proto>
    static const Proto* get(const std::optional<Proto>& proto) {
        return proto ? &*proto : nullptr;
    }

    const onnx::AttributeProto* find(NodeId node, const std::string& name) const {
        for (const onnx::AttributeProto& attribute : partsOf(model_).nodes[node.index]->attribute()) {
            if (attribute.name() == name)
                return &attribute;
        }
        return nullptr;
    }

    const onnx::AttributeProto* defaultOf(GraphId function, const std::string& name) const {
        for (const onnx::AttributeProto& attribute : defaultsOf(*partsOf(model_).functions.at(function))) {
            if (attribute.name() == name)
                return &defaults_.emplace_back(attribute);
        }
        return nullptr;
    }

    const Model& model_;
    const Node& node_;
    std::span<const NodeId> calls_;
    std::vector<Input> inputs_;
    mutable std::list<onnx::AttributeProto> defaults_;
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
        for (const Scalar& element : *elements) {
            const auto* integer = std::get_if<std::int64_t>(&element);
            known.elements->push_back(integer != nullptr ? static_cast<double>(*integer)
                                                         : std::get<double>(element));
        }
    }
    return known;
}

struct NodeInference::Schemas {
    Control uncontrolled;
    GuardedSchemas guarded{uncontrolled, 1};
};

NodeInference::NodeInference(const Model& model) : model_(model), schemas_(std::make_unique<Schemas>()) {}
NodeInference::~NodeInference() = default;

Result<std::vector<ValueType>> NodeInference::infer(const Node& node, std::span<const Known* const> inputs,
                                                    std::span<const NodeId> calls,
                                                    const std::string& asType) {
    const GuardedSchemas& schemas = schemas_->guarded;
    const onnx::OpSchema* schema = asType.empty()
                                       ? schemas.GetSchema(node.type(), node.op->schemaVersion, node.domain())
                                       : schemas.GetSchema(asType, newestKnownOpset(""), "");
    std::vector<ValueType> types(node.outputs.size());
    if (schema == nullptr || !schema->has_type_and_shape_inference_function() || !node.bodies.empty())
        return types;
    Context context(model_, node, inputs, calls);
    if (const std::optional<std::string> name = zeroDivisor(context))
        return failure("the attribute " + *name + " must be above zero");
    const std::size_t failuresBefore = schemas.failureCount();
    try {
        schema->GetTypeAndShapeInferenceFunction()(context);
    } catch (const std::exception& error) {
        if (schemas.failureCount() > failuresBefore)
            return failure(oneLine(error));
        return types;
    }
    std::ranges::transform(context.outputs, types.begin(), convertType);
    return types;
}

} // namespace opscope
