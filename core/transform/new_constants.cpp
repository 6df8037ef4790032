#include "core/transform/new_constants.h"

#include "core/base/text.h"
#include "core/graph/encoding.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace opscope {
namespace {

constexpr std::array<std::string_view, 5> argumentNames{"value", "dtype", "shape", "name", "shared"};
constexpr std::size_t tensorArguments = 3;

std::string_view functionName(const Target& constant) {
    return constant.kind == Target::Kind::Parameter ? "parameter()" : "tensor()";
}

/// The name of an argument, as given or by its place. Empty for an unnamed one past the last place.
std::string_view nameOf(const Target& constant, std::size_t place) {
    const std::string& given = constant.settings[place].name;
    if (!given.empty())
        return given;
    return place < tensorArguments ? argumentNames.at(place) : std::string_view();
}

Result<void> take(std::string_view name, Computed given, ConstantRequest& request,
                  std::optional<std::vector<std::int64_t>>& shape) {
    if (name == "value") {
        request.value = std::move(given);
        return {};
    }
    const AttributeKind kind = name == "shape"
                                   ? AttributeKind::Ints
                                   : (name == "shared" ? AttributeKind::Int : AttributeKind::String);
    const Result<NewAttribute> read = attributeFrom({}, given, kind);
    if (!read)
        return errorOf(read);
    if (name == "shape") {
        shape = std::get<std::vector<std::int64_t>>(read->value);
        if (std::ranges::any_of(*shape, [](std::int64_t size) { return size < 0; }))
            return failure("has a size below zero");
        if (Tensor{{}, *shape, {}}.elementCount() > mostComputedElements)
            return failure("has more than " + counted(mostComputedElements, "element"));
    } else if (name == "shared") {
        request.isShared = std::get<std::int64_t>(read->value) != 0;
    } else if (name == "name") {
        request.name = std::get<std::string>(read->value);
    } else {
        request.dtype = elementTypeNamed(std::get<std::string>(read->value));
        if (request.dtype == ElementType::Unknown)
            return failure("is no element type, such as 'float32' or 'int64'");
    }
    return {};
}

} // namespace

Result<void> checkArguments(const Target& constant) {
    const auto allowed =
        std::span(argumentNames)
            .first(constant.kind == Target::Kind::Parameter ? argumentNames.size() : tensorArguments);
    std::set<std::string_view> given;
    for (std::size_t place = 0; place < constant.settings.size(); ++place) {
        const std::string_view name = nameOf(constant, place);
        if (std::ranges::count(allowed, name) == 0 || !given.insert(name).second)
            return failure(fmt::format("the arguments of {} are {}, each given once", functionName(constant),
                                       fmt::join(allowed, ", ")),
                           constant.settings[place].value.origin);
    }
    if (!given.contains("value"))
        return failure(fmt::format("{} needs a value, such as 0 or [1, 2]", functionName(constant)),
                       constant.origin);
    return {};
}

Result<ConstantRequest> requestOf(const Target& constant, const Evaluate& evaluate) {
    ConstantRequest request;
    if (constant.kind == Target::Kind::Number) {
        if (const auto* integer = std::get_if<std::int64_t>(&constant.number))
            request.value.elements.emplace_back(*integer);
        else
            request.value.elements.emplace_back(std::get<double>(constant.number));
    }
    std::optional<std::vector<std::int64_t>> shape;
    for (std::size_t place = 0; place < constant.settings.size(); ++place) {
        const std::string_view name = nameOf(constant, place);
        const Result<void> taken = evaluate(constant.settings[place].value)
                                       .and_then([&](std::optional<Computed> given) -> Result<void> {
                                           if (!given)
                                               return name == "value" ? failure("is None") : Result<void>();
                                           return take(name, std::move(*given), request, shape);
                                       });
        if (!taken)
            return failure(
                fmt::format("the {} of {} {}", name, functionName(constant), taken.error().message));
    }
    request.value.shape = shape.value_or(request.value.shape);
    return request;
}

} // namespace opscope
