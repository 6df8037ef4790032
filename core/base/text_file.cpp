#include "core/base/text_file.h"

#include "core/base/input_file.h"
#include "core/base/text.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

namespace opscope {

Result<std::string> cleanText(std::string_view bytes, std::string_view kind) {
    if (bytes.find('\0') != std::string_view::npos)
        return failure(fmt::format(
            "this is not {} in UTF-8: it holds zero bytes, as binary files and UTF-16 text do", kind));
    constexpr std::string_view byteOrderMark = "\ufeff";
    std::string text(bytes.substr(bytes.starts_with(byteOrderMark) ? byteOrderMark.size() : 0));
    boost::replace_all(text, "\r\n", "\n");
    std::ranges::replace(text, '\r', '\n');
    return text;
}

Result<std::string> readTextFile(const std::filesystem::path& path, std::size_t mostBytes,
                                 std::string_view kind) {
    Result<std::ifstream> file = openInputFile(path);
    if (!file)
        return errorOf(file);
    if (std::error_code opened; std::filesystem::file_size(path, opened) > mostBytes)
        return failure(
            fmt::format("the file is longer than the limit for {}, {}", kind, counted(mostBytes, "byte")));
    return cleanText(std::string(std::istreambuf_iterator<char>(*file), {}), kind);
}

std::string_view takeLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

} // namespace opscope
