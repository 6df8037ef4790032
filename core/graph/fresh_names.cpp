#include "core/graph/fresh_names.h"

#include <fmt/format.h>

namespace opscope {

std::string FreshNames::take(const std::string& wanted) {
    if (reserve(wanted))
        return wanted;
    std::size_t& suffix = lastSuffix_.try_emplace(wanted, 1).first->second;
    for (;;) {
        if (std::string name = fmt::format("{}_{}", wanted, ++suffix); reserve(name))
            return name;
    }
}

FreshNames namesBeside(const Model& model) {
    FreshNames names;
    for (const Value& value : model.values)
        names.reserve(value.name);
    return names;
}

} // namespace opscope
