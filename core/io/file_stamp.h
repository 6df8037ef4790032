#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace opscope {

/// Tells whether a file has changed, without reading it.
struct FileStamp {
    std::uint64_t size = 0;
    std::filesystem::file_time_type changed;

    bool operator==(const FileStamp&) const = default;

    /// The size and the milliseconds since 1970, with a space between. Recovery records hold this.
    std::string text() const;
};

/// Nothing for a file that is gone.
std::optional<FileStamp> stampOf(const std::filesystem::path& path);

} // namespace opscope
