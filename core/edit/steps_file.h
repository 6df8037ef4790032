#pragma once

#include "core/edit/edit.h"

namespace opscope {

/// An `.opsteps` file: edits in their order. docs/editing.md describes it.

constexpr int stepsFileVersion = 1;

/// The paths of weights are written relative to `folder`, unless that is empty.
std::string encodeSteps(std::span<const Edit> edits, const std::filesystem::path& folder = {});
Result<std::vector<Edit>> decodeSteps(std::string_view bytes, const std::filesystem::path& folder = {});

/// An error's message starts with the path.
Result<std::vector<Edit>> readStepsFile(const std::filesystem::path& path);
Result<void> saveStepsFile(std::span<const Edit> edits, const std::filesystem::path& path);

} // namespace opscope
