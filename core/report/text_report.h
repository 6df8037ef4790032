#pragma once

#include "core/match/big_count.h"
#include "core/match/walk.h"

/// What the command line prints for people.
namespace opscope {

std::string infoText(const Model& model);
std::string walkText(const Walk& walk, const BigCount& pathCount, std::span<const Path> paths);

/// "start", "start, end" and so on.
std::string rolesText(Roles roles);

/// "Conv → Relu → Conv", with the middle of a long path left out.
std::string pathText(const Model& model, const Path& path);

} // namespace opscope
