#include "core/transform/computed.h"

#include "core/base/text.h"
#include "core/graph/encoding.h"
#include "core/match/datum_operations.h"

#include <algorithm>

namespace opscope {
namespace {

template <typename T>
bool allAre(const std::vector<Scalar>& elements) {
    return std::ranges::all_of(elements,
                               [](const Scalar& element) { return std::holds_alternative<T>(element); });
}

Result<Computed> readBlock(const Datum::Block& block) {
    const auto sizes = std::span(block.tensor->shape).subspan(block.axis);
    Tensor shaped{block.tensor->element, {sizes.begin(), sizes.end()}, {}};
    shaped.shape.front() = static_cast<std::int64_t>(block.size);
    if (shaped.elementCount() > mostComputedElements)
        return failure("has more than " + counted(mostComputedElements, "element"));
    Result<std::vector<Scalar>> elements = block.tensor->read(block.offset, shaped.elementCount());
    if (!elements)
        return failure("cannot be read: " + elements.error().message);
    return Computed{shaped.shape, std::move(*elements), shaped.element};
}

Result<Computed> flatten(const Datum& datum, Scratch& scratch) {
    if (const auto* flag = datum.as<bool>())
        return Computed{{}, {std::int64_t{*flag ? 1 : 0}}, ElementType::Bool};
    if (const auto* integer = datum.as<std::int64_t>())
        return Computed{{}, {*integer}};
    if (const auto* real = datum.as<double>())
        return Computed{{}, {*real}};
    if (const auto* text = datum.as<std::string_view>())
        return Computed{{}, {std::string(*text)}};
    if (const auto* block = datum.as<Datum::Block>())
        return readBlock(*block);
    if (datum.isUnknown())
        return failure("is unknown");
    const Datum size = length(datum);
    if (size.as<std::int64_t>() == nullptr || datum.as<Datum::AttributesOf>() != nullptr)
        return failure("is not a number, a string or a list of them");

    Computed list{{*size.as<std::int64_t>()}, {}};
    for (std::int64_t place = 0; place < list.shape.front(); ++place) {
        Result<Computed> item = flatten(element(datum, {place}, scratch), scratch);
        if (!item)
            return item;
        if (place == 0) {
            list.shape.insert(list.shape.end(), item->shape.begin(), item->shape.end());
            list.element = item->element;
        } else if (!std::ranges::equal(std::span(list.shape).subspan(1), item->shape)) {
            return failure("has rows of different lengths");
        } else if (item->element != list.element) {
            list.element = ElementType::Unknown;
        }
        std::ranges::move(item->elements, std::back_inserter(list.elements));
    }
    return list;
}

AttributeKind naturalKind(const Computed& value) {
    using enum AttributeKind;
    if (value.shape.size() > 1)
        return Tensor;
    if (allAre<std::int64_t>(value.elements))
        return value.shape.empty() ? Int : Ints;
    if (allAre<std::string>(value.elements))
        return value.shape.empty() ? String : Strings;
    return value.shape.empty() ? Float : Floats;
}

template <typename T>
std::optional<T> convert(const Scalar& element) {
    if (const T* same = std::get_if<T>(&element))
        return *same;
    if constexpr (std::is_same_v<T, double>) {
        if (const auto* integer = std::get_if<std::int64_t>(&element))
            return static_cast<double>(*integer);
    } else if constexpr (std::is_same_v<T, std::int64_t>) {
        // Cast's `to`, and its like, take a type's number.
        const auto* name = std::get_if<std::string>(&element);
        if (name != nullptr && elementTypeNamed(*name) != ElementType::Unknown)
            return static_cast<std::int64_t>(elementTypeNamed(*name));
    }
    return std::nullopt;
}

template <typename T>
Result<NewAttribute> scalars(std::string name, const Computed& value, bool isList, const std::string& noun) {
    std::vector<T> list;
    for (const Scalar& element : value.elements) {
        if (std::optional<T> converted = convert<T>(element))
            list.push_back(std::move(*converted));
    }
    if (list.size() != value.elements.size() || (isList ? value.shape.size() > 1 : list.size() != 1))
        return failure(isList ? "has to be a list of " + noun + "s" : "has to be one " + noun);
    return isList ? NewAttribute{std::move(name), std::move(list)}
                  : NewAttribute{std::move(name), list.front()};
}

} // namespace

ElementType Computed::naturalType() const {
    if (element != ElementType::Unknown)
        return element;
    if (allAre<std::int64_t>(elements))
        return ElementType::Int64;
    return allAre<std::string>(elements) ? ElementType::String : ElementType::Float32;
}

Result<std::optional<Computed>> compute(const Predicate& expression, const Subjects& subjects) {
    Scratch scratch;
    const Datum datum = expression.evaluate(subjects, scratch);
    if (datum.as<Datum::None>() != nullptr)
        return std::nullopt;
    return flatten(datum, scratch).map([](Computed value) { return std::optional(std::move(value)); });
}

Result<NewAttribute> attributeFrom(std::string name, const Computed& value,
                                   std::optional<AttributeKind> kind) {
    using enum AttributeKind;
    switch (const AttributeKind wanted = kind.value_or(naturalKind(value))) {
    case Int:
    case Ints: return scalars<std::int64_t>(std::move(name), value, wanted == Ints, "whole number");
    case Float:
    case Floats: return scalars<double>(std::move(name), value, wanted == Floats, "number");
    case String:
    case Strings: return scalars<std::string>(std::move(name), value, wanted == Strings, "string");
    case Tensor: {
        Result<opscope::Tensor> tensor = encodeTensor(value.naturalType(), value.shape, value.elements);
        if (!tensor)
            return failure("is no tensor: " + tensor.error().message);
        return NewAttribute{std::move(name), std::move(*tensor)};
    }
    case Other: break;
    }
    return failure("holds a graph or a type, which a rule cannot make");
}

} // namespace opscope
