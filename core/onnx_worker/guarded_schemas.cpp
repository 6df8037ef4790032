#include "core/onnx_worker/guarded_schemas.h"

#include <utility>

namespace opscope {
namespace {

/// Data propagation makes a message for each element of a vector. That suits a shape, but not a long weight.
bool readsLongVector(const onnx::DataPropagationContext& context) {
    constexpr std::int64_t longestShape = 1024;
    for (std::size_t slot = 0; slot < context.getNumInputs(); ++slot) {
        const onnx::TypeProto* type = context.getInputType(slot);
        if (type == nullptr)
            continue;
        const onnx::TensorShapeProto& shape = type->tensor_type().shape();
        if (shape.dim_size() == 1 && shape.dim(0).dim_value() > longestShape)
            return true;
    }
    return false;
}

bool hasAllInputTypes(const onnx::InferenceContext& context, const onnx::OpSchema& schema) {
    for (std::size_t slot = 0; std::cmp_less(slot, schema.min_input()); ++slot) {
        if (context.getInputType(slot) == nullptr)
            return false;
    }
    return true;
}

/// Most inference functions do what they can with an input of unknown type. These follow its null pointer.
bool needsInputTypes(const onnx::OpSchema& schema) {
    return !schema.domain().empty() || schema.Name() == "RegexFullMatch";
}

/// Inference functions index inputs and read required attributes without looking whether they exist.
void requireWellFormed(const onnx::InferenceContext& context, const onnx::OpSchema& schema) {
    if (std::cmp_less(context.getNumInputs(), schema.min_input()) ||
        std::cmp_less(context.getNumOutputs(), schema.min_output()))
        throw onnx::InferenceError("it has too few inputs or outputs");
    for (const auto& [name, attribute] : schema.attributes()) {
        if (attribute.required && context.getAttribute(name) == nullptr)
            throw onnx::InferenceError("it lacks the attribute " + name);
    }
}

} // namespace

const onnx::OpSchema* GuardedSchemas::GetSchema(const std::string& type, int opset,
                                                const std::string& domain) const {
    if (gate_ && !gate_(type))
        return nullptr;
    const onnx::OpSchema* schema = onnx::OpSchemaRegistry::Schema(type, opset, domain);
    if (schema == nullptr || !schema->has_type_and_shape_inference_function())
        return schema;
    auto copy = copies_.find(schema);
    if (copy == copies_.end())
        copy = copies_.emplace(schema, guarded(*schema)).first;
    return &copy->second;
}

onnx::OpSchema GuardedSchemas::guarded(const onnx::OpSchema& schema) const {
    onnx::OpSchema copy = schema;
    copy.TypeAndShapeInferenceFunction(
        [this, &schema, infer = schema.GetTypeAndShapeInferenceFunction()](onnx::InferenceContext& context) {
            bool atFault = true;
            try {
                requireWellFormed(context, schema);
                // Behind an unknown operator or an earlier failure, failing is to be expected.
                atFault = hasAllInputTypes(context, schema);
                if (atFault || !needsInputTypes(schema))
                    infer(context);
                ++inferredCount_;
            } catch (const std::exception& error) {
                if (atFault && failureCount_++ == 0)
                    firstFailure_ = {schema.Name(), error.what()};
                throw onnx::InferenceError(error.what());
            }
        });
    // Where a schema has no propagation, ONNX gives one that does nothing.
    copy.PartialDataPropagationFunction(
        [this, readsOnlyShape = schema.Name() == "Shape",
         propagate = schema.GetDataPropagationFunction()](onnx::DataPropagationContext& context) {
            ++propagatedCount_;
            try {
                if (readsOnlyShape ? context.getInputType(0) != nullptr : !readsLongVector(context))
                    propagate(context);
            } catch (const std::exception&) {
                // The node's own type stands; ONNX would give up on the rest of the model.
                return;
            }
        });
    return copy;
}

} // namespace opscope
