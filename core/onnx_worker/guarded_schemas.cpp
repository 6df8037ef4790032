#include "core/onnx_worker/guarded_schemas.h"

#include <utility>

namespace opscope {
namespace {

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
                // With an input of unknown type, failing is to be expected.
                atFault = hasAllInputTypes(context, schema);
                if (atFault || !needsInputTypes(schema))
                    infer(context);
            } catch (const std::exception& error) {
                if (atFault)
                    failure_ = error.what();
                throw onnx::InferenceError(error.what());
            }
        });
    return copy;
}

} // namespace opscope
