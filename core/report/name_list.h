#pragma once

#include "core/graph/model.h"

namespace opscope {

enum class NameFormat : std::uint8_t { Text, Json, Csv, Python };

/// The names of `nodes`, ending in a line break. Whatever bytes they hold, the result is valid UTF-8 and
/// well-formed, and a spreadsheet takes no name for a formula.
std::string nameList(const Model& model, std::span<const NodeId> nodes, NameFormat format);

/// For a table of several models: the header, and rows that start with the model's path.
std::string csvHeaderWithModel();
std::string csvRowsWithModel(const Model& model, std::span<const NodeId> nodes);

} // namespace opscope
