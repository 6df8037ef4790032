#pragma once

#include "core/graph/display.h"
#include "tests/support/queries.h"

namespace opscope::testing {

inline const Value& valueNamed(const Model& model, std::string_view name) {
    const auto found = std::ranges::find(model.values, name, &Value::name);
    if (found == model.values.end())
        throw std::runtime_error("no such value");
    return *found;
}

inline std::string typeNamed(const Model& model, std::string_view name) {
    return typeText(valueNamed(model, name).type);
}

inline bool warnsOf(const Model& model, std::string_view words) {
    return std::ranges::any_of(model.warnings,
                               [&](const ModelWarning& warning) { return mentions(warning.message, words); });
}

} // namespace opscope::testing
