#pragma once

#include "core/query/query_file.h"

#include <span>
#include <vector>

namespace opscope {

/// An `.opq` file in one of the library's folders.
struct LibraryPattern {
    /// The file's name without its ending.
    std::string name;
    std::filesystem::path path;
    /// A file that cannot be read is listed all the same, with the reason.
    Result<QueryFile> file;
};

/// By name. A pattern hides one of the same name in an earlier folder; a folder need not exist.
std::vector<LibraryPattern> readLibrary(std::span<const std::filesystem::path> folders);

/// Whatever the letter case, and with "_" or a space for "-". An error names the nearest.
Result<LibraryPattern> findPattern(std::span<const LibraryPattern> library, std::string_view name);

/// A name for a file and for the command line: "My GELU" gives "my-gelu".
std::string patternName(std::string_view title);

} // namespace opscope
