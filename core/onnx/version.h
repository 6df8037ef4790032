#pragma once

#include <string>

namespace opscope {

/// The version of the linked ONNX library.
std::string onnxVersion();

} // namespace opscope
