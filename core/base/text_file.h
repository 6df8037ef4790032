#pragma once

#include "core/base/result.h"

#include <filesystem>

/// Text files as editors save them. `kind` is for messages: "a query file".
namespace opscope {

/// Without a byte order mark, and with "\n" for every line ending.
Result<std::string> cleanText(std::string_view bytes, std::string_view kind);

/// Its clean text. The error names the cause but not the file.
Result<std::string> readTextFile(const std::filesystem::path& path, std::size_t mostBytes,
                                 std::string_view kind);

/// Removes the first line from `text`, and gives it without its ending.
std::string_view takeLine(std::string_view& text);

} // namespace opscope
