#include "core/report/short_names.h"

#include "core/base/text.h"

#include <algorithm>
#include <map>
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

/// Counts the names that begin with each run of parts.
class NameTree {
public:
    void add(std::string_view name) {
        ++counts_.front();
        for (std::size_t place = 0; const std::string_view part : partsOfName(name)) {
            place = children_.try_emplace({place, part}, counts_.size()).first->second;
            counts_.resize(std::max(counts_.size(), place + 1));
            ++counts_[place];
        }
    }

    /// Of a name that was added.
    std::string shortened(std::string_view name) const {
        const std::vector<std::string_view> parts = partsOfName(name);
        std::vector<std::size_t> kept;
        for (std::size_t place = 0, index = 0; index < parts.size(); ++index) {
            const std::size_t before = counts_[place];
            place = children_.at({place, parts[index]});
            // One stray name must not keep "model" in a thousand others.
            if (10 * counts_[place] >= 9 * before)
                continue;
            // PyTorch names a list and then each entry after it: "layer1/layer1.0".
            if (!kept.empty() && kept.back() + 1 == index && parts[index].starts_with(parts[index - 1]) &&
                parts[index].substr(parts[index - 1].size()).starts_with('.'))
                kept.pop_back();
            kept.push_back(index);
        }
        std::string text;
        for (std::size_t place = 0; place < kept.size(); ++place) {
            if (place > 0)
                text +=
                    skipsAPart(parts, kept[place - 1], kept[place]) ? "…" : std::string(1, separatorIn(name));
            text += parts[kept[place]];
        }
        return kept.empty() ? std::string(name) : text;
    }

private:
    static bool skipsAPart(std::span<const std::string_view> parts, std::size_t from, std::size_t to) {
        return to > from + 2 || (to == from + 2 && !parts[to].starts_with(parts[from + 1]));
    }

    std::map<std::pair<std::size_t, std::string_view>, std::size_t> children_;
    std::vector<std::size_t> counts_{0};
};

} // namespace

std::vector<std::string> shortNames(std::span<const std::string_view> names) {
    constexpr std::size_t longestShortName = 20;
    std::unordered_map<std::string_view, std::string> shortOf;
    for (const std::string_view name : names)
        shortOf.try_emplace(name, name);
    if (std::ranges::any_of(names, [](std::string_view name) { return name.size() > longestShortName; })) {
        NameTree tree;
        for (const auto& [name, text] : shortOf) {
            if (!name.empty())
                tree.add(name);
        }
        std::unordered_map<std::string, std::size_t> uses;
        for (auto& [name, text] : shortOf) {
            text = tree.shortened(name);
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
