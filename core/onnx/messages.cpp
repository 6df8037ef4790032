#include "core/onnx/messages.h"

#include "core/onnx/structure.h"

#include <google/protobuf/io/coded_stream.h>

namespace opscope {

bool parseStructure(std::string_view structure, google::protobuf::MessageLite& proto) {
    google::protobuf::io::CodedInputStream stream(reinterpret_cast<const std::uint8_t*>(structure.data()),
                                                  static_cast<int>(structure.size()));
    stream.SetRecursionLimit(messageNestingLimit);
    return proto.ParseFromCodedStream(&stream);
}

} // namespace opscope
