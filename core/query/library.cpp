#include "core/query/library.h"

#include "core/base/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

namespace opscope {

std::vector<LibraryPattern> readLibrary(std::span<const std::filesystem::path> folders) {
    std::map<std::string, std::filesystem::path> paths;
    for (const std::filesystem::path& folder : folders) {
        std::error_code absent;
        for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
            const std::string stem = entry.path().stem().string();
            if (equalIgnoringCase(entry.path().extension().string(), ".opq") && !stem.starts_with('.'))
                paths[stem] = entry.path();
        }
    }
    std::vector<LibraryPattern> library;
    for (const auto& [name, path] : paths)
        library.push_back({name, path, readQueryFile(path)});
    return library;
}

Result<LibraryPattern> findPattern(std::span<const LibraryPattern> library, std::string_view name) {
    auto found = std::ranges::find(library, name, &LibraryPattern::name);
    if (found == library.end())
        found = std::ranges::find(library, patternName(name),
                                  [](const LibraryPattern& one) { return patternName(one.name); });
    if (found != library.end())
        return *found;
    std::vector<std::string> names;
    std::ranges::transform(library, std::back_inserter(names), &LibraryPattern::name);
    return failure(printable(
        fmt::format("the library has no pattern '{}'{}", name,
                    names.empty() ? "" : fmt::format("; did you mean '{}'?", nearestName(name, names)))));
}

std::string patternName(std::string_view title) {
    std::string name = asciiLower(validUtf8(title));
    RE2::GlobalReplace(&name, R"([^\pL\pN]+)", "-");
    RE2::GlobalReplace(&name, "^-|-$", "");
    return name;
}

} // namespace opscope
