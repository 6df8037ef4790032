#include "core/io/file_stamp.h"

#include <fmt/format.h>

#include <chrono>

namespace opscope {

std::string FileStamp::text() const {
    const auto sinceEpoch = std::chrono::file_clock::to_sys(changed).time_since_epoch();
    return fmt::format("{} {}", size, std::chrono::floor<std::chrono::milliseconds>(sinceEpoch).count());
}

std::optional<FileStamp> stampOf(const std::filesystem::path& path) {
    std::error_code noSize;
    std::error_code noTime;
    const FileStamp stamp{std::filesystem::file_size(path, noSize),
                          std::filesystem::last_write_time(path, noTime)};
    return noSize || noTime ? std::nullopt : std::optional(stamp);
}

} // namespace opscope
