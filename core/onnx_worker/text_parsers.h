#pragma once

#include "core/base/result.h"

/// Each gives the serialized ModelProto that a text spells out.
namespace opscope {

Result<std::string> parseOnnxText(const std::string& text);
Result<std::string> parseProtobufText(const std::string& text);
Result<std::string> parseJson(const std::string& text);

} // namespace opscope
