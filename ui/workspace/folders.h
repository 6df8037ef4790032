#pragma once

#include <filesystem>
#include <vector>

/// Where the program's files are. None of these needs a Qt application object.
namespace opscope {

/// What comes with the program: samples, patterns and lessons.
std::filesystem::path bundledFolder();

/// Where users save their own patterns. It need not exist yet.
std::filesystem::path ownPatternFolder();

/// The bundled patterns, then the user's.
std::vector<std::filesystem::path> patternFolders();

/// The bundled lessons, then the user's.
std::vector<std::filesystem::path> lessonFolders();

/// Where each window keeps what a crash would lose.
std::filesystem::path recoveryFolder();

/// Where a window that is closed leaves its query and partition rules.
std::filesystem::path keptWorkFolder();

} // namespace opscope
