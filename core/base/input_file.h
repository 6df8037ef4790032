#pragma once

#include "core/base/result.h"

#include <filesystem>
#include <fstream>

namespace opscope {

/// Opens a regular file for binary reading. The error names the cause but not the file.
Result<std::ifstream> openInputFile(const std::filesystem::path& path);

} // namespace opscope
