#pragma once

#include "core/graph/model.h"

/// What a model's file says, for code that does without Protobuf.
namespace opscope {

/// Its serialized ModelProto, without the data of large tensors.
std::string_view structureOf(const Model& model);

} // namespace opscope
