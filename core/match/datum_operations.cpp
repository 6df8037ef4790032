#include "core/match/datum_operations.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace opscope {
namespace {

using Integer = std::int64_t;

std::optional<Integer> integerOf(const Datum& datum) {
    if (const auto* flag = datum.as<bool>())
        return *flag ? 1 : 0;
    const auto* integer = datum.as<Integer>();
    return integer != nullptr ? std::optional(*integer) : std::nullopt;
}

std::optional<double> realOf(const Datum& datum) {
    if (const auto* real = datum.as<double>())
        return *real;
    const std::optional<Integer> integer = integerOf(datum);
    return integer ? std::optional(static_cast<double>(*integer)) : std::nullopt;
}

std::optional<std::size_t> listSize(const Datum& datum) {
    if (const auto* items = datum.as<Datum::Items>())
        return items->size;
    if (const auto* values = datum.as<std::span<const ValueId>>())
        return values->size();
    if (const auto* shape = datum.as<std::span<const Dimension>>())
        return shape->size();
    if (const auto* scalars = datum.as<std::span<const Scalar>>())
        return scalars->size();
    if (const auto* block = datum.as<Datum::Block>())
        return block->size;
    return std::nullopt;
}

std::uint64_t offsetOfItem(const Datum::Block& block, std::size_t place) {
    std::uint64_t stride = 1;
    for (const Integer size : std::span(block.tensor->shape).subspan(block.axis + 1))
        stride *= static_cast<std::uint64_t>(std::max<Integer>(size, 0));
    return block.offset + place * stride;
}

Datum itemAt(const Datum& list, std::size_t place, Scratch& scratch) {
    if (const auto* items = list.as<Datum::Items>())
        return items->first[place];
    if (const auto* values = list.as<std::span<const ValueId>>())
        return (*values)[place] ? Datum{(*values)[place]} : Datum{Datum::None()};
    if (const auto* scalars = list.as<std::span<const Scalar>>())
        return datumOf((*scalars)[place]);
    if (const auto* shape = list.as<std::span<const Dimension>>()) {
        const Dimension& dimension = (*shape)[place];
        if (dimension.size >= 0)
            return {dimension.size};
        return dimension.known() && !dimension.isUnnamed ? Datum{std::string_view(dimension.symbol)}
                                                         : Datum();
    }
    const auto& block = std::get<Datum::Block>(list.held);
    if (block.axis + 1 == block.tensor->shape.size())
        return scratch.elementOf(*block.tensor, block.offset + place);
    return blockOf(*block.tensor, offsetOfItem(block, place), block.axis + 1);
}

/// Whether `count` items of a list can be gone through. An empty axis counts as one, for its rows take time
/// too.
bool isWithinLimit(const Datum& list, std::size_t count, Scratch& scratch) {
    auto elements = static_cast<double>(count);
    if (const auto* block = list.as<Datum::Block>()) {
        for (const Integer size : std::span(block->tensor->shape).subspan(block->axis + 1))
            elements *= static_cast<double>(std::max<Integer>(size, 1));
    }
    if (elements > limits::comparedElements)
        scratch.noteGap("a constant is past the limit of " + counted(limits::comparedElements, "element") +
                        " that a predicate goes through");
    else
        scratch.spend(static_cast<std::uint64_t>(elements));
    return elements <= limits::comparedElements;
}

bool mayMakeList(double size, Scratch& scratch) {
    if (size > limits::madeItems)
        scratch.noteGap("a list that a predicate makes is past the limit of " +
                        counted(limits::madeItems, "item"));
    return size <= limits::madeItems;
}

/// As in NumPy, a tensor of one element also passes for that element.
Datum unwrapped(const Datum& datum, Scratch& scratch) {
    const auto* block = datum.as<Datum::Block>();
    return block != nullptr && block->size == 1 && block->tensor->elementCount() == 1
               ? scratch.elementOf(*block->tensor, 0)
               : datum;
}

std::optional<std::partial_ordering> orderOfScalars(const Datum& left, const Datum& right) {
    if (const auto* text = left.as<std::string_view>()) {
        const auto* other = right.as<std::string_view>();
        return other != nullptr ? std::optional<std::partial_ordering>(*text <=> *other) : std::nullopt;
    }
    const std::optional<Integer> leftInteger = integerOf(left);
    const std::optional<Integer> rightInteger = integerOf(right);
    if (leftInteger && rightInteger)
        return *leftInteger <=> *rightInteger;
    const std::optional<double> a = realOf(left);
    const std::optional<double> b = realOf(right);
    if (!a || !b)
        return std::nullopt;
    // Attributes are float32, so 1e-5 in a query has to be rounded as they were.
    const bool narrow =
        !leftInteger && !rightInteger && std::max(std::abs(*a), std::abs(*b)) < 3.4028235677e38;
    return narrow ? static_cast<float>(*a) <=> static_cast<float>(*b) : *a <=> *b;
}

Truth equal(const Datum& left, const Datum& right, Scratch& scratch);

Truth equalLists(const Datum& left, const Datum& right, std::size_t size, Scratch& scratch) {
    if (!isWithinLimit(left, size, scratch) || !isWithinLimit(right, size, scratch))
        return Truth::Unknown;
    Truth all = Truth::True;
    for (std::size_t place = 0; place < size && all != Truth::False; ++place)
        all = std::min(all, equal(itemAt(left, place, scratch), itemAt(right, place, scratch), scratch));
    return all;
}

template <typename T>
bool bothHoldEqual(const Datum& left, const Datum& right) {
    return left.as<T>() != nullptr && right.as<T>() != nullptr && *left.as<T>() == *right.as<T>();
}

Truth equal(const Datum& left, const Datum& right, Scratch& scratch) {
    if (left.as<std::string_view>() != nullptr && right.as<std::string_view>() != nullptr)
        return truthOf(bothHoldEqual<std::string_view>(left, right));
    const std::optional<std::size_t> leftSize = listSize(left);
    const std::optional<std::size_t> rightSize = listSize(right);
    if (leftSize && rightSize)
        return leftSize == rightSize ? equalLists(left, right, *leftSize, scratch) : Truth::False;
    const Datum a = unwrapped(left, scratch);
    const Datum b = unwrapped(right, scratch);
    if (a.isUnknown() || b.isUnknown())
        return Truth::Unknown;
    if (const auto order = orderOfScalars(a, b))
        return truthOf(*order == 0);
    return truthOf(bothHoldEqual<NodeId>(a, b) || bothHoldEqual<ValueId>(a, b) ||
                   (a.as<Datum::None>() != nullptr && b.as<Datum::None>() != nullptr));
}

std::optional<std::partial_ordering> orderOf(const Datum& left, const Datum& right, Scratch& scratch) {
    const std::optional<std::size_t> leftSize = listSize(left);
    const std::optional<std::size_t> rightSize = listSize(right);
    if (!leftSize || !rightSize)
        return orderOfScalars(unwrapped(left, scratch), unwrapped(right, scratch));
    const std::size_t shared = std::min(*leftSize, *rightSize);
    if (!isWithinLimit(left, shared, scratch) || !isWithinLimit(right, shared, scratch))
        return std::nullopt;
    for (std::size_t place = 0; place < shared; ++place) {
        const auto order = orderOf(itemAt(left, place, scratch), itemAt(right, place, scratch), scratch);
        if (!order || *order != 0)
            return order;
    }
    return *leftSize <=> *rightSize;
}

Truth contains(const Datum& whole, const Datum& part, Scratch& scratch) {
    const auto* name = part.as<std::string_view>();
    if (const auto* text = whole.as<std::string_view>())
        return name != nullptr ? truthOf(text->find(*name) != std::string_view::npos) : Truth::Unknown;
    if (const auto* attributes = whole.as<Datum::AttributesOf>())
        return name != nullptr ? truthOf(attributes->node->attribute(*name) != nullptr) : Truth::Unknown;
    const std::optional<std::size_t> size = listSize(whole);
    if (!size || part.isUnknown() || !isWithinLimit(whole, *size, scratch))
        return Truth::Unknown;
    Truth some = Truth::False;
    for (std::size_t place = 0; place < *size && some != Truth::True; ++place)
        some = std::max(some, equal(itemAt(whole, place, scratch), part, scratch));
    return some;
}

Datum calculateReals(double a, Operation operation, double b) {
    if (b == 0 && operation >= Operation::Divide && operation <= Operation::Modulo)
        return {};
    switch (operation) {
    case Operation::Add: return {a + b};
    case Operation::Subtract: return {a - b};
    case Operation::Multiply: return {a * b};
    case Operation::Divide: return {a / b};
    case Operation::FloorDivide: return {std::floor(a / b)};
    case Operation::Modulo: return {a - b * std::floor(a / b)};
    default: return std::isfinite(std::pow(a, b)) ? Datum{std::pow(a, b)} : Datum();
    }
}

/// Exact while the result fits in 64 bits; past that it is a float.
Datum calculateIntegers(Integer a, Operation operation, Integer b) {
    const Datum estimate = calculateReals(static_cast<double>(a), operation, static_cast<double>(b));
    const auto* real = estimate.as<double>();
    if (real == nullptr || std::abs(*real) >= 0x1.fffffp62)
        return estimate;
    const auto roundsUp = [&] { return a % b != 0 && (a < 0) != (b < 0); };
    switch (operation) {
    case Operation::Add: return {a + b};
    case Operation::Subtract: return {a - b};
    case Operation::Multiply: return {a * b};
    case Operation::FloorDivide: return {a / b - (roundsUp() ? 1 : 0)};
    case Operation::Modulo: return {b == -1 ? Integer{0} : a % b + (roundsUp() ? b : 0)};
    case Operation::Power:
        return b >= 0 ? Datum{static_cast<Integer>(std::llround(std::pow(static_cast<long double>(a), b)))}
                      : estimate;
    default: return estimate;
    }
}

/// The byte offset of each character of a string, and its end.
std::vector<std::size_t> characterOffsets(std::string_view text) {
    std::vector<std::size_t> offsets;
    for (std::size_t place = 0; place < text.size(); ++place) {
        if ((static_cast<unsigned char>(text[place]) & 0xc0U) != 0x80U)
            offsets.push_back(place);
    }
    offsets.push_back(text.size());
    return offsets;
}

Datum range(const Datum& list, std::size_t first, std::size_t last, Scratch& scratch) {
    if (const auto* text = list.as<std::string_view>()) {
        const std::vector<std::size_t> offsets = characterOffsets(*text);
        return {text->substr(offsets[first], offsets[last] - offsets[first])};
    }
    if (const auto* block = list.as<Datum::Block>())
        return {Datum::Block{block->tensor, offsetOfItem(*block, first), block->axis, last - first}};
    if (const auto* scalars = list.as<std::span<const Scalar>>())
        return {scalars->subspan(first, last - first)};
    std::vector<Datum> items;
    for (std::size_t place = first; place < last; ++place)
        items.push_back(itemAt(list, place, scratch));
    return scratch.keep(std::move(items));
}

Datum attributeOf(const Node& node, std::string_view name, Scratch& scratch) {
    const Attribute* attribute = node.attribute(name);
    if (attribute == nullptr)
        return {};
    if (const auto* scalars = std::get_if<std::vector<Scalar>>(&attribute->data))
        return attribute->isList ? Datum{std::span<const Scalar>(*scalars)} : datumOf(scalars->front());
    const auto* tensors = std::get_if<Attribute::Tensors>(&attribute->data);
    if (tensors == nullptr)
        return {};
    std::vector<Datum> items;
    for (const auto& tensor : *tensors)
        items.push_back(datumOf(*tensor, scratch));
    return attribute->isList ? scratch.keep(std::move(items)) : items.front();
}

} // namespace

Truth truthiness(const Datum& datum, Scratch& scratch) {
    const Datum plain = unwrapped(datum, scratch);
    if (plain.isUnknown())
        return Truth::Unknown;
    if (const std::optional<double> number = realOf(plain))
        return truthOf(*number != 0);
    if (const auto* text = plain.as<std::string_view>())
        return truthOf(!text->empty());
    if (const std::optional<Integer> size = integerOf(length(plain)))
        return truthOf(*size > 0);
    return truthOf(plain.as<Datum::None>() == nullptr);
}

Truth compare(const Datum& left, Operation operation, const Datum& right, Scratch& scratch) {
    switch (operation) {
    case Operation::Equal:
    case Operation::Is: return equal(left, right, scratch);
    case Operation::NotEqual:
    case Operation::IsNot: return !equal(left, right, scratch);
    case Operation::In: return contains(right, left, scratch);
    case Operation::NotIn: return !contains(right, left, scratch);
    default: break;
    }
    const std::optional<std::partial_ordering> order = orderOf(left, right, scratch);
    if (!order)
        return Truth::Unknown;
    if (operation == Operation::Less || operation == Operation::LessEqual)
        return truthOf(operation == Operation::Less ? *order < 0 : *order <= 0);
    return truthOf(operation == Operation::Greater ? *order > 0 : *order >= 0);
}

Datum calculate(const Datum& left, Operation operation, const Datum& right, Scratch& scratch) {
    const Datum a = unwrapped(left, scratch);
    const Datum b = unwrapped(right, scratch);
    if (const auto x = integerOf(a), y = integerOf(b); x && y)
        return calculateIntegers(*x, operation, *y);
    if (const auto x = realOf(a), y = realOf(b); x && y)
        return calculateReals(*x, operation, *y);
    if (operation != Operation::Add)
        return {};
    if (a.as<std::string_view>() != nullptr && b.as<std::string_view>() != nullptr)
        return scratch.keep(std::string(*a.as<std::string_view>()).append(*b.as<std::string_view>()));
    std::vector<Datum> items;
    for (const Datum* list : {&left, &right}) {
        const std::optional<std::size_t> size = listSize(*list);
        if (!size || !mayMakeList(static_cast<double>(items.size()) + static_cast<double>(*size), scratch))
            return {};
        for (std::size_t place = 0; place < *size; ++place)
            items.push_back(itemAt(*list, place, scratch));
    }
    return scratch.keep(std::move(items));
}

Datum wholeNumbers(const Datum& from, const Datum& to, Scratch& scratch) {
    const std::optional<Integer> first = integerOf(unwrapped(from, scratch));
    const std::optional<Integer> end = integerOf(unwrapped(to, scratch));
    if (!first || !end || !mayMakeList(static_cast<double>(static_cast<long double>(*end) - *first), scratch))
        return {};
    std::vector<Datum> items;
    for (Integer number = *first; number < *end; ++number)
        items.push_back({number});
    return scratch.keep(std::move(items));
}

Datum length(const Datum& datum) {
    if (const auto* text = datum.as<std::string_view>())
        return {Integer{std::ssize(characterOffsets(*text)) - 1}};
    if (const auto* attributes = datum.as<Datum::AttributesOf>())
        return {Integer{std::ssize(attributes->node->attributes)}};
    const std::optional<std::size_t> size = listSize(datum);
    return size ? Datum{static_cast<Integer>(*size)} : Datum();
}

Datum element(const Datum& list, const Datum& index, Scratch& scratch) {
    if (const auto* attributes = list.as<Datum::AttributesOf>()) {
        const auto* name = index.as<std::string_view>();
        return name != nullptr ? attributeOf(*attributes->node, *name, scratch) : Datum();
    }
    const std::optional<Integer> size = integerOf(length(list));
    const std::optional<Integer> wanted = integerOf(unwrapped(index, scratch));
    if (!size || !wanted || *wanted >= *size || *wanted < -*size)
        return {};
    const auto place = static_cast<std::size_t>(*wanted < 0 ? *wanted + *size : *wanted);
    return list.as<std::string_view>() != nullptr ? range(list, place, place + 1, scratch)
                                                  : itemAt(list, place, scratch);
}

Datum slice(const Datum& list, const Datum& from, const Datum& to, Scratch& scratch) {
    const std::optional<Integer> size = integerOf(length(list));
    if (!size || list.as<Datum::AttributesOf>() != nullptr)
        return {};
    const std::optional<Integer> first = from.as<Datum::None>() != nullptr ? 0 : integerOf(from);
    const std::optional<Integer> last = to.as<Datum::None>() != nullptr ? size : integerOf(to);
    if (!first || !last)
        return {};
    const auto clamped = [count = *size](Integer bound) {
        return static_cast<std::size_t>(std::clamp<Integer>(bound < 0 ? bound + count : bound, 0, count));
    };
    return range(list, clamped(*first), std::max(clamped(*first), clamped(*last)), scratch);
}

} // namespace opscope
