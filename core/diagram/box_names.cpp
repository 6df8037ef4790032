#include "core/diagram/box_names.h"

#include "core/diagram/scope_trie.h"

#include <algorithm>

namespace opscope {
namespace {

/// The length of the whole parts with which two paths begin, with the slash after them.
std::size_t sharedLength(std::string_view one, std::string_view other) {
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
    return one.substr(0, same).rfind('/') + 1;
}

} // namespace

std::string rangeName(std::string_view first, std::string_view last) {
    constexpr std::string_view digits = "0123456789";
    if (first == last)
        return std::string(first);
    const std::size_t number = first.find_last_not_of(digits) + 1;
    if (areNumberedAlike(first, last) && number < first.size() && last.starts_with(first.substr(0, number)))
        return std::string(first).append("…").append(last.substr(number));
    return std::string(first).append(" … ").append(last.substr(sharedLength(first, last)));
}

std::string joinedPath(std::string_view outer, std::string_view inner) {
    const std::size_t lastPart = outer.rfind('/') + 1;
    const std::string_view list = outer.substr(lastPart);
    const bool isEntry = inner.starts_with(list) && inner.substr(list.size()).starts_with('.');
    return std::string(isEntry ? outer.substr(0, lastPart) : outer)
        .append(isEntry || outer.empty() ? "" : "/")
        .append(inner);
}

std::string nameAmong(std::string_view name, const NameSetting& setting,
                      const std::function<bool(std::string_view)>& fits) {
    if (name.find('/') == std::string_view::npos || fits(name))
        return std::string(name);
    std::size_t shown = 0;
    if (const std::size_t frame = name.find('/' + std::string(setting.frame) + '/');
        !setting.frame.empty() && frame != std::string_view::npos)
        shown = frame + setting.frame.size() + 2;
    std::size_t shared = name.rfind('/') + 1;
    for (const std::string_view neighbour : setting.neighbours)
        shared = std::min(shared, std::max(sharedLength(name, neighbour), shown));
    if (const std::size_t last = name.rfind('/'); name.substr(last + 1) == setting.type && last > shown)
        name = name.substr(0, last);

    // The first part that a neighbour lacks stays, and after it as much of the end as there is room for.
    const std::size_t ownEnd = name.find('/', std::max<std::size_t>(shared, 1));
    const std::size_t nextEnd = name.find('/', ownEnd + 1);
    std::string_view own = name.substr(std::min(shared, name.size()), ownEnd - shared);
    if (ownEnd != std::string_view::npos && name.substr(ownEnd + 1).starts_with(std::string(own) + '.'))
        own = name.substr(ownEnd + 1, nextEnd - ownEnd - 1);
    const auto ownStart = static_cast<std::size_t>(own.data() - name.data());
    std::string text;
    for (std::size_t begin = shown; begin < name.size();
         begin = std::min(name.find('/', begin), name.size()) + 1) {
        if (begin > ownStart && begin <= ownStart + own.size() + 1)
            continue;
        text = begin > ownStart ? std::string(own) + "/…/" : (begin > 1 ? "…/" : "");
        if (fits(text.append(name.substr(begin))))
            break;
    }
    return text.empty() ? std::string(name) : text;
}

} // namespace opscope
