#pragma once

#include "core/view/saved_view.h"

namespace opscope {

constexpr int viewFormatVersion = 1;

/// `folder` is where the file is, or is to be. The model's path in it is relative to that.
Result<SavedView> decodeView(std::string_view bytes, const std::filesystem::path& folder);
/// It fails if the view is past a limit, since it could not be read again.
Result<std::string> encodeView(SavedView view, const std::filesystem::path& folder);

/// An error begins with the path. If the model is not where it was but has a namesake beside the view, as
/// when both were sent together, that is the view's model.
Result<SavedView> readView(const std::filesystem::path& path);
Result<void> saveView(const SavedView& view, const std::filesystem::path& path);

/// By its name's ending, in any letter case.
bool isViewFile(const std::filesystem::path& path);

} // namespace opscope
