#pragma once

#include "core/platform/program_folders.h"

/// Where the window's files are. None of these needs a Qt application object.
namespace opscope {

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
