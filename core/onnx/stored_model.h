#pragma once

#include "core/graph/model.h"

#include <set>

/// What a model's file says, for code that does without Protobuf.
namespace opscope {

/// Its serialized ModelProto, without the data of large tensors.
std::string_view structureOf(const Model& model);

/// The names that its training info reads, sets or gives to values of its own.
std::set<std::string> trainingNamesOf(const Model& model);

} // namespace opscope
