#include "core/rules/fact.h"

#include "core/algebra/size_text.h"
#include "core/graph/encoding.h"

#include <algorithm>

namespace opscope {

void Fact::takeElementsOf(const Fact& other) {
    elements = other.elements;
    constant = other.constant;
    ramp = other.ramp;
}

const Elements* Fact::readElements() {
    // Floats bear on shapes only as the scales of a resize or the bounds of a range.
    const std::uint64_t mostElements = isFloating(element) ? 16 : 4096;
    const Tensor* unread = std::exchange(constant, nullptr);
    if (unread == nullptr || element == ElementType::String || unread->elementCount() > mostElements ||
        std::holds_alternative<Tensor::Sparse>(unread->storage))
        return elements.get();
    const Result<std::vector<Scalar>> scalars = unread->read(0, unread->elementCount());
    if (!scalars)
        return nullptr;
    Elements read;
    read.reserve(scalars->size());
    for (const Scalar& scalar : *scalars) {
        if (const auto* integer = std::get_if<std::int64_t>(&scalar))
            read.push_back({*integer});
        else
            read.push_back(isFloating(element) ? Element{.real = asReal(scalar)} : Element());
    }
    elements = std::make_shared<const Elements>(std::move(read));
    return elements.get();
}

Fact factOf(const Tensor& constant) {
    Fact fact{.element = constant.element, .shape = Sizes()};
    fact.shape->reserve(constant.shape.size());
    for (const std::int64_t size : constant.shape)
        fact.shape->push_back(size >= 0 ? size : Size());
    if (std::ranges::all_of(*fact.shape, &Size::known))
        fact.constant = &constant;
    return fact;
}

Fact factOf(const ValueType& type, const std::function<Size(std::string_view)>& sizeNamed) {
    Fact fact{.element = type.element, .container = type.container};
    if (const std::string_view held = type.container; !held.empty()) {
        const std::size_t begin = held.rfind('<') + 1;
        fact.element = elementTypeNamed(held.substr(begin, held.find('>') - begin));
    }
    if (!type.shape)
        return fact;
    fact.shape.emplace();
    for (const Dimension& dimension : *type.shape)
        fact.shape->push_back(dimension.size >= 0
                                  ? dimension.size
                                  : (dimension.known() ? sizeNamed(dimension.symbol) : Size()));
    return fact;
}

ValueType typeOf(const Fact& fact) {
    if (!fact.container.empty())
        return {.container = fact.container};
    ValueType type{.element = fact.element};
    if (!fact.shape)
        return type;
    type.shape.emplace().reserve(fact.shape->size());
    for (const Size& size : *fact.shape)
        type.shape->push_back(
            {size.number().value_or(-1), size.isExpression() ? textOf(size) : std::string()});
    return type;
}

Fact commonFact(const Fact& one, const Fact& other, const std::function<Size(std::size_t)>& differing) {
    Fact common{.isFromData = one.isFromData || other.isFromData};
    if (one.container != other.container)
        return common;
    common.container = one.container;
    common.element = one.element == other.element ? one.element : ElementType::Unknown;
    if (!one.shape || !other.shape || one.shape->size() != other.shape->size())
        return common;
    common.shape = one.shape;
    for (std::size_t axis = 0; axis < one.shape->size(); ++axis) {
        Size& size = (*common.shape)[axis];
        if (const Size& second = (*other.shape)[axis]; size != second)
            size = differing && size.known() && second.known() ? differing(axis) : Size();
    }
    return common;
}

bool hasNoEmptyAxis(std::span<const Size> sizes) {
    return std::ranges::all_of(sizes, [](const Size& size) { return isAtLeast(size, 1); });
}

std::optional<std::vector<std::int64_t>> numbersOf(std::span<const Size> sizes) {
    if (!std::ranges::all_of(sizes, &Size::isNumber))
        return std::nullopt;
    std::vector<std::int64_t> numbers(sizes.size());
    std::ranges::transform(sizes, numbers.begin(), [](const Size& size) { return *size.number(); });
    return numbers;
}

} // namespace opscope
