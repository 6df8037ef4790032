#pragma once

#include "core/graph/model.h"

/// What a model's file says, for code that does without Protobuf.
namespace opscope {

/// Its serialized ModelProto, without the data of large tensors.
std::string_view structureOf(const Model& model);

/// The type that the file declares for a value, which inference may have overruled.
std::optional<ValueType> declaredTypeOf(const Model& model, ValueId value);

} // namespace opscope
