#pragma once

#include <google/protobuf/arena.h>
#include <onnx/onnx_pb.h>

#include <string_view>

namespace opscope {

template <typename Message>
Message& newMessage(google::protobuf::Arena& arena) {
    return *static_cast<Message*>(Message::default_instance().New(&arena));
}

/// Protobuf's parser, with room for as many nested bodies as a model may have.
bool parseStructure(std::string_view structure, google::protobuf::MessageLite& proto);

/// In the order of Node::bodies.
template <typename Visit>
void forEachBody(onnx::NodeProto& node, const Visit& visit) {
    for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
        if (!attribute.ref_attr_name().empty())
            continue;
        if (attribute.has_g())
            visit(*attribute.mutable_g());
        for (onnx::GraphProto& body : *attribute.mutable_graphs())
            visit(body);
    }
}

} // namespace opscope
