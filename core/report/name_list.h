#pragma once

#include "core/graph/model.h"

namespace opscope {

enum class NameFormat : std::uint8_t { Text, Json, Csv, Python };

/// The names of `nodes`, ending in a line break. Whatever bytes they hold, the result is valid UTF-8 and
/// well-formed, and a spreadsheet takes no name for a formula.
std::string nameList(const Model& model, std::span<const NodeId> nodes, NameFormat format);

/// What a file of that list starts with. Excel reads a CSV file as UTF-8 only behind a byte order mark.
constexpr std::string_view fileMarkOf(NameFormat format) {
    return format == NameFormat::Csv ? "\ufeff" : "";
}

} // namespace opscope
