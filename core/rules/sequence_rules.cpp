#include "core/rules/folding.h"
#include "core/rules/rule.h"

#include <algorithm>
#include <fmt/format.h>

namespace opscope {
namespace {

constexpr std::size_t mostItems = 256;

std::string containerOf(std::string_view kind, std::string_view held) {
    return held.empty() ? std::string() : fmt::format("{}<{}>", kind, held);
}

/// `each` is what holds for all its items.
void giveSequenceOf(Application& in, const Fact& each, const Size& count = {}) {
    const bool isFromData = in.output().isFromData;
    in.output() = {.element = each.element,
                   .shape = each.shape,
                   .container = containerOf("sequence", elementTypeName(each.element)),
                   .isFromData = isFromData,
                   .itemCount = count.atLeast(0)};
    if (in.output().container.empty())
        in.output() = {.isFromData = isFromData};
}

void giveItems(Application& in, std::vector<Fact> items, ElementType element) {
    Fact each = items.empty() ? Fact() : items.front();
    for (const Fact& item : items)
        each = commonFact(each, item);
    each.element = element;
    giveSequenceOf(in, each, std::ssize(items));
    if (items.size() <= mostItems && in.ledger.affords(items.size()) && !in.output().container.empty())
        in.output().items = std::make_shared<const std::vector<Fact>>(std::move(items));
}

Fact anyItemOf(const Fact& sequence) {
    return {.element = sequence.element, .shape = sequence.shape, .isFromData = sequence.isFromData};
}

/// Nothing unless the sequence's items and the position are known. `end` is 1 where that may be the length.
std::optional<std::ptrdiff_t> positionIn(Application& in, std::size_t slot, std::int64_t end) {
    const auto& items = in.input(0).items;
    const std::optional<std::int64_t> given = in.has(slot) ? in.scalar(slot).number() : std::nullopt;
    if (!items || (in.has(slot) && !given))
        return std::nullopt;
    const std::int64_t count = std::ssize(*items);
    const std::int64_t position = given.value_or(count - 1 + end);
    if (position < -count || position >= count + end)
        throw Misfit(fmt::format("a sequence of {} has no position {}", count, position));
    return position < 0 ? position + count : position;
}

void constructSequence(Application& in) {
    std::vector<Fact> items;
    for (std::size_t slot = 0; slot < in.inputs.size(); ++slot)
        items.push_back(in.input(slot));
    giveItems(in, std::move(items), in.input(0).element);
}

void itemAt(Application& in) {
    const std::optional<std::ptrdiff_t> position = positionIn(in, 1, 0);
    in.unreadInput.reset();
    in.output() = position ? in.input(0).items->begin()[*position] : anyItemOf(in.input(0));
}

void insertItem(Application& in) {
    const Fact& sequence = in.input(0);
    if (const std::optional<std::ptrdiff_t> position = positionIn(in, 2, 1)) {
        std::vector<Fact> items = *sequence.items;
        items.insert(items.begin() + *position, in.input(1));
        return giveItems(in, std::move(items), in.input(1).element);
    }
    giveSequenceOf(in, sequence.itemCount == 0 ? in.input(1) : commonFact(anyItemOf(sequence), in.input(1)),
                   sequence.itemCount + 1);
}

void eraseItem(Application& in) {
    const std::optional<std::ptrdiff_t> position = positionIn(in, 1, 0);
    if (!position)
        return giveSequenceOf(in, in.input(0), in.input(0).itemCount - 1);
    std::vector<Fact> items = *in.input(0).items;
    items.erase(items.begin() + *position);
    giveItems(in, std::move(items), in.input(0).element);
}

void countItems(Application& in) {
    in.give({});
    if (const Size& count = in.input(0).itemCount; count.known())
        fold(in, in.output(), [&](const Integers& /*index*/) { return Element{count}; });
}

/// Nothing if their number is not known.
std::optional<Sizes> lengthsOfItems(const Size& whole, const Size& length) {
    const std::int64_t count = ceilDiv(whole, length).number().value_or(-1);
    if (count < 0 || std::cmp_greater(count, mostItems))
        return std::nullopt;
    Sizes lengths(static_cast<std::size_t>(count), length);
    if (count > 0)
        lengths.back() = whole - length * (count - 1);
    return lengths;
}

void splitToSequence(Application& in) {
    giveSequenceOf(in, {.element = in.input(0).element});
    const auto axis = static_cast<std::ptrdiff_t>(Application::axisOf(in.integer("axis", 0), in.rank(0)));
    const bool hasList = in.has(1) && in.rank(1) > 0;
    if (in.has(1) && !hasList && in.integer("keepdims", 1) == 0) {
        in.unknownBecause("ONNX Runtime heeds keepdims beside a length, and ONNX's specification does not");
        return;
    }
    const auto itemOfLength = [&](const Size& length) {
        Fact item = in.input(0).typeOnly();
        item.shape->begin()[axis] = length;
        if (!in.has(1) && in.integer("keepdims", 1) == 0)
            item.shape->erase(item.shape->begin() + axis);
        return item;
    };
    const Size& whole = in.shape(0).begin()[axis];
    const Size length = hasList ? Size() : (in.has(1) ? in.scalar(1) : 1);
    giveSequenceOf(in, itemOfLength(exactQuotient(whole, length) ? length : Size()),
                   hasList ? in.size(1, 0) : ceilDiv(whole, length));
    if (const std::optional<Sizes> lengths = hasList ? in.list(1) : lengthsOfItems(whole, length)) {
        std::vector<Fact> items;
        std::ranges::transform(*lengths, std::back_inserter(items), itemOfLength);
        giveItems(in, std::move(items), in.input(0).element);
    }
}

void concatFromSequence(Application& in) {
    const auto& items = in.input(0).items;
    const bool stacks = in.integer("new_axis", 0) != 0;
    Sizes sizes = in.shape(0);
    const std::size_t axis = Application::axisOf(in.integer("axis"), sizes.size() + (stacks ? 1 : 0));
    Size length = items ? 0 : in.input(0).itemCount * (stacks ? 1 : sizes[axis]);
    if (!length.known())
        in.unknownBecause("the number or the lengths of the sequence's items are not known");
    for (const Fact& item : items ? std::span(*items) : std::span<const Fact>())
        length = length + (stacks ? 1 : (*item.shape)[axis]);
    if (stacks)
        sizes.insert(sizes.begin() + static_cast<std::ptrdiff_t>(axis), length);
    else
        sizes[axis] = length;
    in.give(std::move(sizes));
}

void wrapOptional(Application& in) {
    const std::string held = in.has(0) ? std::string(typeOf(in.input(0)).dtype()) : in.text("type");
    in.output() = in.has(0) && !held.empty() ? in.input(0).typeOnly() : Fact();
    in.output().container = containerOf("optional", held);
}

void unwrapOptional(Application& in) {
    constexpr std::string_view prefix = "optional<";
    std::string& container = (in.output() = in.input(0)).container;
    if (container.starts_with(prefix))
        container = container.substr(prefix.size(), container.size() - prefix.size() - 1);
    if (container.find('<') == std::string::npos)
        container.clear();
}

} // namespace

std::vector<ShapeRule> sequenceRules() {
    using enum ElementType;
    return {
        {"SequenceEmpty",
         [](Application& in) { giveItems(in, {}, in.elementAttribute("dtype", Float32)); },
         {Unknown},
         false},
        {"SequenceConstruct", constructSequence, {Unknown}, false},
        {"SequenceAt", itemAt, {0}, false},
        {"SequenceInsert", insertItem, {Unknown}, false},
        {"SequenceErase", eraseItem, {Unknown}, false},
        {"SequenceLength", countItems, {Int64}, false},
        {"SplitToSequence", splitToSequence, {Unknown}, false},
        {"ConcatFromSequence", concatFromSequence},
        {"Optional", wrapOptional, {Unknown}, false},
        {"OptionalGetElement", unwrapOptional, {0}, false},
        {"OptionalHasElement", [](Application& in) { in.give({}); }, {Bool}, false},
    };
}

} // namespace opscope
