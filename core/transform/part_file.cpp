#include "core/transform/part_file.h"

#include "core/base/input_file.h"
#include "core/base/text.h"
#include "core/base/text_file.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <sstream>

namespace opscope {
namespace {

using Table = PartFile::Table;

/// Room for a rule for each of several hundred thousand nodes.
constexpr std::size_t largestFile = 64U << 20U;
constexpr std::array<std::string_view, 3> tableNames{"OPCODE", "OPNAME", "QUERY"};

constexpr std::array<std::string_view, 3> shapesWords{"rules", "readers", "fold"};

std::optional<Table> tableNamed(std::string_view name) {
    for (std::size_t place = 0; place < tableNames.size(); ++place) {
        if (equalIgnoringCase(name, tableNames.at(place)))
            return static_cast<Table>(place);
    }
    return std::nullopt;
}

/// Node names are bytes, and need not be UTF-8.
class BytePattern : public RE2 {
public:
    explicit BytePattern(const char* pattern) : RE2(pattern, RE2::Latin1) {}
};

class Reader {
public:
    Result<void> readLine(const std::string& line, std::size_t number) {
        static const BytePattern header(R"(\[([^\]=]*)\](?:\s|\xc2\xa0)*(?:[#;].*)?)");
        // A node's name may hold = # or ; but a backend's may not, so the value is found from the line's end.
        static const BytePattern entry(R"((.+?)=([^=#;]*)(?:[#;].*)?)");
        static const BytePattern queryEntry(R"(([^=]+)=(.+))");
        std::string key;
        std::string value;
        if (line.empty() || line.starts_with('#') || line.starts_with(';'))
            return {};
        if (RE2::FullMatch(line, header, &key))
            return enter(std::string(trimmed(key)));
        const bool isEntry = RE2::FullMatch(line, table_ == Table::Query ? queryEntry : entry, &key, &value);
        key = boost::replace_all_copy(std::string(trimmed(key)), "\\;", ";");
        value = std::string(trimmed(value));
        if (!isEntry || value.empty())
            return failure(fmt::format("expected [section] or {}, not '{}'",
                                       table_ == Table::Query ? "backend=query" : "name=value",
                                       printable(line)));
        if (!isInSection_)
            return failure("a section such as [partition] has to come first");
        if (!table_)
            return set(asciiLower(key), value);
        if (table_ == Table::Query)
            std::swap(key, value);
        file_.rules.push_back({*table_, key, value, number});
        return {};
    }

    PartFile finish() {
        const auto has = [&](Table table) {
            return std::ranges::count(file_.rules, table, &PartFile::Rule::table) > 0;
        };
        if (!statesComply_ && has(Table::Opname) && !has(Table::Opcode))
            file_.comply = Table::Opname;
        return std::move(file_);
    }

private:
    Result<void> enter(const std::string& section) {
        isInSection_ = true;
        table_ = tableNamed(section);
        if (!table_ && !equalIgnoringCase(section, "partition"))
            return failure(fmt::format("unknown section [{}]; there are [partition], [{}]",
                                       printable(section), fmt::join(tableNames, "], [")));
        return {};
    }

    Result<void> set(const std::string& setting, const std::string& value) {
        if (setting == "backends") {
            file_.backends = splitBackends(value);
        } else if (setting == "default") {
            file_.defaultBackend = value;
        } else if (setting == "comply") {
            const std::optional<Table> table = tableNamed(value);
            if (!table || table == Table::Query)
                return failure(fmt::format("comply is opcode or opname, not '{}'", printable(value)));
            file_.comply = *table;
            statesComply_ = true;
        } else if (setting == "shapes") {
            return shapesSettingNamed(value).map([&](PartFile::Shapes shapes) { file_.shapes = shapes; });
        } else {
            return failure(fmt::format("unknown setting '{}'; there are backends, default, comply and shapes",
                                       printable(setting)));
        }
        return {};
    }

    PartFile file_;
    bool isInSection_ = false;
    bool statesComply_ = false;
    /// The table being read; nothing while the section is [partition].
    std::optional<Table> table_;
};

constexpr std::string_view fileKind = "a partition file";

} // namespace

void PartFile::setDefault(const std::string& backend) {
    defaultBackend = backend;
    std::erase_if(rules, [](const Rule& rule) { return rule.table != Table::Query && rule.subject == "_"; });
}

Result<PartFile> decodePartFile(std::string_view bytes) {
    const Result<std::string> text = cleanText(bytes, fileKind);
    if (!text)
        return errorOf(text);
    Reader reader;
    std::istringstream lines(*text);
    std::size_t number = 0;
    for (std::string line; std::getline(lines, line);) {
        if (const Result<void> understood = reader.readLine(std::string(trimmed(line)), ++number);
            !understood)
            return failure(fmt::format("line {}: {}", number, understood.error().message));
    }
    return reader.finish();
}

std::string encodePartFile(const PartFile& file) {
    // A setting without a value would not be read back.
    std::string text = "[partition]\n";
    if (!file.backends.empty())
        text += fmt::format("backends={}\n", fmt::join(file.backends, ","));
    if (!file.defaultBackend.empty())
        text += fmt::format("default={}\n", file.defaultBackend);
    text += fmt::format("comply={}\n", file.comply == Table::Opname ? "opname" : "opcode");
    if (file.shapes != PartFile::Shapes::ByRules)
        text += fmt::format("shapes={}\n", shapesWords.at(static_cast<std::size_t>(file.shapes)));
    for (const Table table : {Table::Opcode, Table::Opname, Table::Query}) {
        std::string lines;
        for (const PartFile::Rule& rule : file.rules) {
            if (rule.table == table)
                lines += table == Table::Query
                             ? fmt::format("{}={}\n", rule.backend, rule.subject)
                             : fmt::format("{}={}\n", boost::replace_all_copy(rule.subject, ";", "\\;"),
                                           rule.backend);
        }
        // circle-partitioner wants the table that `comply` names, even if it is empty.
        if (!lines.empty() || table == file.comply)
            text += fmt::format("\n[{}]\n{}", tableNames.at(static_cast<std::size_t>(table)), lines);
    }
    return text;
}

Result<PartFile> readPartFile(const std::filesystem::path& path) {
    return locatedAt(path, readTextFile(path, largestFile, fileKind).and_then(decodePartFile));
}

Result<PartFile::Shapes> shapesSettingNamed(std::string_view word) {
    const auto found = std::ranges::find(shapesWords, asciiLower(word));
    if (found == shapesWords.end())
        return failure(fmt::format("shapes is rules, readers or fold, not '{}'", printable(word)));
    return static_cast<PartFile::Shapes>(found - shapesWords.begin());
}

std::vector<std::string> splitBackends(std::string_view list) {
    std::vector<std::string> names;
    std::istringstream items{std::string(list)};
    for (std::string item; std::getline(items, item, ',');) {
        if (!trimmed(item).empty())
            names.emplace_back(trimmed(item));
    }
    return names;
}

Result<void> checkBackendName(std::string_view name) {
    constexpr std::size_t longest = 64;
    if (name.empty() || name.size() > longest || printable(name) != name ||
        name.find_first_of("/\\[]=,#;") != std::string_view::npos ||
        name.find("..") != std::string_view::npos)
        return failure(
            fmt::format("'{}' cannot name a backend: it goes into file names, so it has at most {} "
                        "bytes and none of / \\ .. [ ] = , # ;",
                        printable(name), longest));
    return {};
}

} // namespace opscope
