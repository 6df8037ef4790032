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

/// Where a window that is closed leaves its query, partition rules and view.
std::filesystem::path keptWorkFolder();

/// The path by which what is kept for a model is found again, and a file name made from that.
std::filesystem::path lastingPathOf(const std::filesystem::path& model);
std::string keyOfModel(const std::filesystem::path& model);

/// A lesson sets its own queries and views, so none are kept for its models.
bool belongsToLesson(const std::filesystem::path& model);

} // namespace opscope
