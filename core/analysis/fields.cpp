#include "core/analysis/fields.h"

#include <algorithm>
#include <vector>

namespace opscope {
namespace {

template <typename HasName>
const FieldInfo* firstField(Sort owner, const HasName& hasName) {
    const std::span<const FieldInfo> fields = fieldTable();
    const auto found = std::ranges::find_if(fields, [&](const FieldInfo& info) {
        return (owner == Sort::Any || info.owner == owner) && hasName(info.name);
    });
    return found == fields.end() ? nullptr : &*found;
}

} // namespace

std::span<const FieldInfo> fieldTable() {
    // Listed by hand, because a static library would drop a file that only registered itself.
    static const std::vector<FieldInfo> table = [] {
        std::vector<FieldInfo> all;
        for (const std::span<const FieldInfo> part : {structureFields(), costFields()})
            all.insert(all.end(), part.begin(), part.end());
        return all;
    }();
    return table;
}

const FieldInfo* findField(Sort owner, std::string_view name) {
    return firstField(owner, [&](std::string_view each) { return each == name; });
}

const FieldInfo* firstFieldIn(Sort owner, std::string_view group) {
    return firstField(owner, [&](std::string_view name) {
        return name.starts_with(group) && name.substr(group.size()).starts_with('.');
    });
}

Result<void> prepareField(std::string_view name, const Analyses& analyses, const Control& control) {
    for (const FieldInfo& info : fieldTable()) {
        if (info.prepare == nullptr || info.name != name)
            continue;
        if (Result<void> prepared = info.prepare(analyses, control); !prepared)
            return prepared;
    }
    return {};
}

} // namespace opscope
