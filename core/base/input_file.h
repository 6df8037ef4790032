#pragma once

#include "core/base/text.h"

#include <filesystem>
#include <fstream>

namespace opscope {

/// Opens a regular file for binary reading. The error names the cause but not the file.
Result<std::ifstream> openInputFile(const std::filesystem::path& path);

/// In bytes; an empty file is an error. It leaves the file at its end.
Result<std::uint64_t> nonEmptySizeOf(std::istream& file);

/// Starts a failure's message with the place where it happened.
template <typename T>
Result<T> locatedAt(const std::filesystem::path& place, Result<T> result) {
    return prefixed(printable(place.string()) + ": ", std::move(result));
}

/// Whether `file` exists and, once the links in both paths are followed, lies in `folder` or below it.
bool liesUnder(const std::filesystem::path& file, const std::filesystem::path& folder);

} // namespace opscope
