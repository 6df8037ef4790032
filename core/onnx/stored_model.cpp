#include "core/onnx/stored_model.h"

#include "core/onnx/model_source.h"
#include "core/onnx/proto_conversion.h"

namespace opscope {

std::string_view structureOf(const Model& model) {
    return model.source->structure;
}

std::optional<ValueType> declaredTypeOf(const Model& model, ValueId value) {
    const onnx::ValueInfoProto* declaration = partsOf(model).values[value.index].declaration;
    return declaration != nullptr ? std::optional(convertType(declaration->type())) : std::nullopt;
}

} // namespace opscope
