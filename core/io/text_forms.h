#pragma once

#include "core/base/control.h"
#include "core/base/result.h"

#include <filesystem>

namespace opscope {

/// Whether the name has one of the endings by which ONNX itself knows its text forms.
bool hasTextEnding(const std::filesystem::path& path);

/// The serialized ModelProto that such a file spells out.
Result<std::string> readTextModel(const std::filesystem::path& path, const Control& control);

} // namespace opscope
