#include "core/report/short_names.h"

#include "core/base/text.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

namespace opscope {
namespace {

char separatorIn(std::string_view name) {
    return name.find('/') == std::string_view::npos ? '.' : '/';
}

/// In a name with dots, a number stays with the word before it: "layers.0".
std::vector<std::string_view> partsOfName(std::string_view name) {
    const char separator = separatorIn(name);
    std::vector<std::string_view> parts;
    for (std::size_t begin = 0, end = 0; end <= name.size(); ++end) {
        const bool leadsToNumber =
            separator == '.' && end + 1 < name.size() && name[end + 1] >= '0' && name[end + 1] <= '9';
        if (end < name.size() && (name[end] != separator || leadsToNumber))
            continue;
        if (end > begin)
            parts.push_back(name.substr(begin, end - begin));
        begin = end + 1;
    }
    return parts;
}

/// A part at its place in a name.
using PlacedPart = std::pair<std::size_t, std::string_view>;

/// The parts at which names that began alike go different ways.
std::set<PlacedPart> tellingParts(std::span<const std::string_view> distinctNames) {
    struct Branch {
        std::size_t parent = 0;
        PlacedPart part;
        std::size_t names = 0;
    };
    std::vector<Branch> branches(1);
    std::map<std::pair<std::size_t, std::string_view>, std::size_t> children;
    for (const std::string_view name : distinctNames) {
        ++branches.front().names;
        for (std::size_t branch = 0, depth = 0; const std::string_view part : partsOfName(name)) {
            const auto [child, isNew] = children.try_emplace({branch, part}, branches.size());
            if (isNew)
                branches.push_back({branch, {depth, part}});
            branch = child->second;
            ++branches[branch].names;
            ++depth;
        }
    }
    std::set<PlacedPart> telling;
    for (const Branch& branch : branches) {
        // One stray name must not keep "model" in a thousand others.
        if (10 * branch.names < 9 * branches[branch.parent].names)
            telling.insert(branch.part);
    }
    return telling;
}

/// PyTorch names a list, and then each entry after it: "layer1/layer1.0".
bool isEntryOf(std::string_view entry, std::string_view list) {
    return entry.starts_with(list) && entry.substr(list.size()).starts_with('.');
}

std::string withTellingParts(std::string_view name, const std::set<PlacedPart>& telling) {
    const std::vector<std::string_view> parts = partsOfName(name);
    const auto isKept = [&](std::size_t depth) { return telling.contains({depth, parts[depth]}); };
    std::string text;
    bool hasSkipped = false;
    for (std::size_t depth = 0; depth < parts.size(); ++depth) {
        if (depth + 1 < parts.size() && isKept(depth + 1) && isEntryOf(parts[depth + 1], parts[depth]))
            continue;
        if (isKept(depth)) {
            if (!text.empty())
                text += hasSkipped ? "…" : std::string(1, separatorIn(name));
            text += parts[depth];
        }
        hasSkipped = !isKept(depth);
    }
    return text.empty() ? std::string(name) : text;
}

} // namespace

std::vector<std::string> shortNames(std::span<const std::string_view> names) {
    constexpr std::size_t longestShortName = 20;
    std::unordered_map<std::string_view, std::string> shortOf;
    for (const std::string_view name : names)
        shortOf.try_emplace(name, name);
    if (std::ranges::any_of(names, [](std::string_view name) { return name.size() > longestShortName; })) {
        std::vector<std::string_view> distinct;
        for (const auto& [name, text] : shortOf) {
            if (!name.empty())
                distinct.push_back(name);
        }
        const std::set<PlacedPart> telling = tellingParts(distinct);
        std::unordered_map<std::string, std::size_t> uses;
        for (auto& [name, text] : shortOf) {
            text = withTellingParts(name, telling);
            ++uses[text];
        }
        for (auto& [name, text] : shortOf) {
            if (uses[text] > 1)
                text = name;
        }
    }
    std::vector<std::string> texts;
    for (const std::string_view name : names)
        texts.push_back(printable(shortOf[name]));
    return texts;
}

} // namespace opscope
