#pragma once

#include "core/platform/host.h"

#include <vector>

/// Where the program's files are. `program` is the file of the program `opscope`.
namespace opscope {

/// What comes with the program: samples, patterns and lessons.
std::filesystem::path bundledFolder(const std::filesystem::path& program = host::programFile());

/// Where users save their own patterns. It need not exist yet.
std::filesystem::path ownPatternFolder();

/// The bundled patterns, then the user's.
std::vector<std::filesystem::path> patternFolders(const std::filesystem::path& program = host::programFile());

} // namespace opscope
