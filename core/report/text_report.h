#pragma once

#include "core/explain/explain.h"

/// What the command line prints for people.
namespace opscope {

std::string walkText(const Answer& answer, const BigCount& pathCount, std::span<const Path> paths);
/// For the other kinds of query.
std::string answerText(const Answer& answer);
/// For a search: "Reaches 2 of the model's 3 inputs".
std::string reachText(const Answer& answer);
/// `source` is the text that was explained.
std::string explanationText(const Answer& answer, std::string_view source, const Explanation& explanation);

/// "12 matches", "1 chain", "40 operators".
std::string countText(const Answer& answer);

/// "start", "start, end" and so on.
std::string rolesText(Roles roles);

/// "Conv → Relu → Conv", with the middle of a long path left out.
std::string pathText(const Model& model, const Path& path);

} // namespace opscope
