#pragma once

#include "core/base/result.h"

#include <filesystem>

namespace opscope {

constexpr int queryFileVersion = 1;

/// An `.opq` file: a query under a header of comments. docs/formats.md describes it.
struct QueryFile {
    std::string title;
    std::string description;
    /// Not checked, so that a half-written query can be saved and opened.
    std::string query;
    /// How many lines of the file stand above `query`.
    std::size_t headerLines = 0;

    /// The query, after one blank line for each of the header's, so that errors have the file's line numbers.
    std::string source() const { return std::string(headerLines, '\n') + query; }
};

Result<QueryFile> decodeQueryFile(std::string_view bytes);
std::string encodeQueryFile(const QueryFile& file);

/// An error's message starts with the path.
Result<QueryFile> readQueryFile(const std::filesystem::path& path);

} // namespace opscope
