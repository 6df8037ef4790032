#pragma once

#include "core/base/result.h"

namespace opscope {

/// Does the task ConvertOpset with ONNX's version converter.
Result<std::string> convertModel(std::string_view request);

} // namespace opscope
