#pragma once

#include "core/graph/model.h"

#include <onnx/onnx_pb.h>

#include <functional>
#include <set>

/// Fields that IR versions 9 and 10 added. An older ONNX library delivers them as unknown fields.
namespace opscope {

std::string overloadOf(const onnx::NodeProto& node);
std::string overloadOf(const onnx::FunctionProto& function);
Metadata metadataOf(const onnx::NodeProto& node);
std::vector<onnx::ValueInfoProto> valueInfoOf(const onnx::FunctionProto& function);
std::vector<onnx::AttributeProto> defaultsOf(const onnx::FunctionProto& function);

void changeDefaults(onnx::FunctionProto& function, const std::function<void(onnx::AttributeProto&)>& change);
void copyMetadata(const onnx::NodeProto& from, onnx::NodeProto& to);
void setValueInfoOf(onnx::FunctionProto& function, const std::vector<onnx::ValueInfoProto>& infos);
/// A node's device configurations name its inputs and outputs. `before` is the node under its earlier names.
void renameShardedTensors(const onnx::NodeProto& before, onnx::NodeProto& node);

/// The contents of each length-delimited field with this number that the linked ONNX does not know.
std::vector<std::string> unknownFields(const google::protobuf::UnknownFieldSet& fields, int number);

} // namespace opscope
