#include "core/operations/find_origins.h"

#include "core/base/text.h"
#include "core/edit/aiming.h"

#include <fmt/format.h>

namespace opscope {

Result<std::vector<SizeOrigin>> findOrigins(const Model& model, std::string_view valueName,
                                            std::optional<std::int64_t> axis, const Control& control) {
    const Result<ValueId> named = valueCalled(model, std::string(valueName));
    if (!named)
        return errorOf(named);
    const Value* value = &model[*named];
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
