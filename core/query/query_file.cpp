#include "core/query/query_file.h"

#include "core/base/input_file.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <charconv>

namespace opscope {
namespace {

std::string_view takeLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

Result<void> checkVersion(const std::string& text) {
    int version = 0;
    const auto read = std::from_chars(text.data(), text.data() + text.size(), version);
    if (read.ec != std::errc() || read.ptr != text.data() + text.size() || version < 1)
        return failure(fmt::format("'{}' is not a format version", printable(text)));
    if (version > queryFileVersion) {
        return failure(fmt::format(
            "the file has format version {}, and this Opscope reads up to {}; open it with a newer one",
            version, queryFileVersion));
    }
    return {};
}

Result<QueryFile> read(const std::filesystem::path& path) {
    Result<std::ifstream> file = openInputFile(path);
    if (!file)
        return errorOf(file);
    std::string bytes(limits::queryBytes + 1, '\0');
    file->read(bytes.data(), std::ssize(bytes));
    bytes.resize(static_cast<std::size_t>(file->gcount()));
    if (bytes.size() > limits::queryBytes)
        return failure("the file is longer than the limit for a query, " +
                       counted(limits::queryBytes, "byte"));
    return decodeQueryFile(bytes);
}

} // namespace

Result<QueryFile> decodeQueryFile(std::string_view bytes) {
    if (bytes.find('\0') != std::string_view::npos)
        return failure(
            "this is not a query file in UTF-8: it holds zero bytes, as binary files and UTF-16 text do");
    constexpr std::string_view byteOrderMark = "\ufeff";
    if (bytes.starts_with(byteOrderMark))
        bytes.remove_prefix(byteOrderMark.size());
    std::string text(bytes);
    RE2::GlobalReplace(&text, "\r\n?", "\n");

    static const RE2 headerLine(R"((?i)\s*#\s*(opscope-query|title|description)\s*:\s*(.*?)\s*)");
    QueryFile file;
    std::string_view body = text;
    for (std::string_view rest = body; !rest.empty(); body = rest, ++file.headerLines) {
        const std::string line(takeLine(rest));
        std::string key;
        std::string value;
        if (trimmed(line).empty())
            continue;
        if (!RE2::FullMatch(line, headerLine, &key, &value))
            break;
        if (equalIgnoringCase(key, "title"))
            file.title = value;
        else if (equalIgnoringCase(key, "description"))
            file.description += (file.description.empty() ? "" : "\n") + value;
        else if (const Result<void> known = checkVersion(value); !known)
            return errorOf(known);
    }
    file.query = body.substr(0, body.find_last_not_of(" \t\n") + 1);
    return file;
}

std::string encodeQueryFile(const QueryFile& file) {
    std::string text = fmt::format("# opscope-query: {}\n", queryFileVersion);
    if (!file.title.empty())
        text += fmt::format("# title: {}\n", printable(file.title));
    for (std::string_view rest = file.description; !rest.empty();)
        text += fmt::format("# description: {}\n", printable(takeLine(rest)));
    return text + '\n' + file.query + '\n';
}

Result<QueryFile> readQueryFile(const std::filesystem::path& path) {
    Result<QueryFile> file = read(path);
    if (!file)
        file.error().message = printable(path.string()) + ": " + file.error().message;
    return file;
}

} // namespace opscope
