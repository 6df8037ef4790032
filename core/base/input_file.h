#pragma once

#include "core/base/result.h"

#include <filesystem>
#include <fstream>

namespace opscope {

/// Opens a regular file for binary reading. The error names the cause but not the file.
Result<std::ifstream> openInputFile(const std::filesystem::path& path);

/// Whether `file` exists and, once the links in both paths are followed, lies in `folder` or below it.
bool liesUnder(const std::filesystem::path& file, const std::filesystem::path& folder);

} // namespace opscope
