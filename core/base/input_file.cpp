#include "core/base/input_file.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace opscope {

Result<std::ifstream> openInputFile(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(path, error);
    if (status.type() == std::filesystem::file_type::not_found)
        return failure("no such file");
    if (error)
        return failure("cannot be read: " + error.message());
    if (std::filesystem::is_directory(status))
        return failure("is a directory, not a file");
    if (!std::filesystem::is_regular_file(status))
        return failure("is not a regular file");
    std::ifstream stream(path, std::ios::binary);
    if (!stream)
        return failure("cannot be read: " + std::generic_category().message(errno));
    return stream;
}

Result<std::uint64_t> nonEmptySizeOf(std::istream& file) {
    const std::streamoff size = file.seekg(0, std::ios::end).tellg();
    if (size <= 0)
        return failure("the file is empty");
    return static_cast<std::uint64_t>(size);
}

bool liesUnder(const std::filesystem::path& file, const std::filesystem::path& folder) {
    std::error_code absent;
    const std::filesystem::path inner = std::filesystem::canonical(file, absent);
    const std::filesystem::path outer = std::filesystem::canonical(folder, absent);
    return !inner.empty() && !outer.empty() &&
           std::mismatch(outer.begin(), outer.end(), inner.begin(), inner.end()).first == outer.end();
}

} // namespace opscope
