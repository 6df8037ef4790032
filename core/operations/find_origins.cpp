#include "core/operations/find_origins.h"

#include "core/base/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace opscope {

Result<std::vector<SizeOrigin>> findOrigins(const Model& model, std::string_view valueName,
                                            std::optional<std::int64_t> axis, const Control& control) {
    const auto value = std::ranges::find(model.values, valueName, &Value::name);
    if (value == model.values.end()) {
        std::vector<std::string> names;
        std::ranges::transform(model.values, std::back_inserter(names), &Value::name);
        return failure(fmt::format("the model has no value '{}'; the nearest name is '{}'",
                                   printable(valueName), printable(nearestName(valueName, names))));
    }
    // An unknown rank has one origin.
    const std::int64_t count = value->type.shape ? std::ssize(*value->type.shape) : 1;
    if (axis && value->type.shape && (*axis < -count || *axis >= count))
        return failure(
            fmt::format("'{}' has rank {}, and so no axis {}", printable(valueName), count, *axis));
    std::vector<SizeOrigin> origins;
    for (std::int64_t each = 0; each < count; ++each) {
        if (axis && value->type.shape && each != *axis && each != *axis + count)
            continue;
        Result<SizeOrigin> origin = originOf(model, value->id, static_cast<std::size_t>(each), control);
        if (!origin)
            return errorOf(origin);
        origins.push_back(std::move(*origin));
    }
    return origins;
}

} // namespace opscope
