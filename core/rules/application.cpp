#include "core/rules/application.h"

#include "core/algebra/size_text.h"
#include "core/graph/attribute_binding.h"
#include "core/graph/display.h"

#include <algorithm>
#include <fmt/format.h>

namespace opscope {
namespace {

template <typename Item>
std::vector<Item> listOf(const Attribute* attribute) {
    std::vector<Item> list;
    const auto* scalars = attribute != nullptr ? std::get_if<std::vector<Scalar>>(&attribute->data) : nullptr;
    for (const Scalar& scalar : scalars != nullptr ? std::span(*scalars) : std::span<const Scalar>()) {
        if (const auto* item = std::get_if<Item>(&scalar))
            list.push_back(*item);
    }
    return list;
}

bool areUnequal(const Size& one, const Size& other) {
    return isAtLeast(one, other + 1) || isAtLeast(other, one + 1);
}

} // namespace

Fact& Application::input(std::size_t slot) const {
    if (!has(slot))
        throw Misfit(fmt::format("it lacks its input {}", slot < node.op->inputNames.size()
                                                              ? node.op->inputNames[slot]
                                                              : std::to_string(slot)));
    return *inputs[slot];
}

const Sizes& Application::shape(std::size_t slot) {
    if (input(slot).shape)
        return *input(slot).shape;
    unrankedInput = unrankedInput.value_or(slot);
    throw Undecided();
}

const Sizes& Application::shape(std::size_t slot, std::size_t wantedRank) {
    if (rank(slot) != wantedRank)
        throw Misfit(fmt::format("its input {} must have rank {}, and has rank {}", inputLabel(node, slot),
                                 wantedRank, rank(slot)));
    return shape(slot);
}

std::size_t Application::axisOf(std::int64_t given, std::size_t rank) {
    const auto count = static_cast<std::int64_t>(rank);
    if (given < -count || given >= count)
        throw Misfit(fmt::format("a tensor of rank {} has no axis {}", rank, given));
    return static_cast<std::size_t>(given < 0 ? given + count : given);
}

Elements Application::elements(std::size_t slot) {
    constexpr std::int64_t longestList = 4096;
    const Elements* known = input(slot).readElements();
    if (known == nullptr || !std::ranges::all_of(*known, &Element::known))
        unreadInput = unreadInput.value_or(slot);
    if (known != nullptr)
        return *known;
    const std::int64_t count = productOf(shape(slot)).number().value_or(-1);
    if (count < 0 || count > longestList)
        throw Undecided();
    return Elements(static_cast<std::size_t>(count));
}

Sizes Application::list(std::size_t slot) {
    Sizes sizes;
    for (const Element& element : elements(slot))
        sizes.push_back(element.asSize());
    return sizes;
}

Size Application::scalar(std::size_t slot) {
    if (!input(slot).shape || !numbersOf(shape(slot))) {
        unreadInput = unreadInput.value_or(slot);
        return {};
    }
    const Sizes sizes = list(slot);
    if (sizes.size() != 1)
        throw Misfit(fmt::format("its input {} must hold one number, and holds {}", inputLabel(node, slot),
                                 sizes.size()));
    return sizes.front();
}

std::optional<Integers> Application::numbersIfKnown(std::size_t slot, std::string_view olderAttribute) {
    if (!has(slot))
        return integers(olderAttribute);
    if (input(slot).shape && numbersOf(shape(slot))) {
        if (std::optional<Integers> known = numbersOf(list(slot)))
            return known;
    }
    unreadInput = unreadInput.value_or(slot);
    return std::nullopt;
}

Integers Application::numbers(std::size_t slot, std::string_view olderAttribute) {
    std::optional<Integers> known = numbersIfKnown(slot, olderAttribute);
    if (!known)
        throw Undecided();
    return std::move(*known);
}

const Attribute* Application::attribute(std::string_view name) const {
    const auto own = std::ranges::find(node.attributes, name, &Attribute::name);
    if (own == node.attributes.end())
        return nullptr;
    // The function is looked at with no call, which might give anything.
    if (calls.empty() && std::holds_alternative<Attribute::Reference>(own->data))
        throw Undecided();
    return bindAttribute(model, node.id, *own, calls).attribute;
}

Integers Application::integers(std::string_view name) const {
    return listOf<std::int64_t>(attribute(name));
}

std::vector<double> Application::reals(std::string_view name) const {
    return listOf<double>(attribute(name));
}

std::int64_t Application::integer(std::string_view name, std::int64_t otherwise) const {
    const Integers given = integers(name);
    return given.empty() ? otherwise : given.front();
}

std::int64_t Application::integer(std::string_view name) const {
    const Integers given = integers(name);
    if (given.empty())
        throw Misfit(fmt::format("it lacks the attribute {}", name));
    return given.front();
}

std::int64_t Application::positive(std::string_view name) const {
    if (integer(name) <= 0)
        throw Misfit(fmt::format("its attribute {} must be above zero", name));
    return integer(name);
}

std::string Application::text(std::string_view name, std::string_view otherwise) const {
    const std::vector<std::string> given = listOf<std::string>(attribute(name));
    return given.empty() ? std::string(otherwise) : given.front();
}

ElementType Application::elementAttribute(std::string_view name, ElementType otherwise) const {
    const std::int64_t number = integer(name, 0);
    return number == 0 ? otherwise
                       : elementTypeFromOnnx(static_cast<int>(std::clamp<std::int64_t>(number, 0, 255)));
}

Fact& Application::output(std::size_t slot) {
    outputs.resize(std::max(outputs.size(), slot + 1));
    return outputs[slot];
}

Size Application::decidedByData(std::size_t slot, std::size_t axis) {
    return ledger.addSymbol(model, node, slot < node.outputs.size() ? node.outputs[slot] : ValueId(), axis);
}

Size Application::unknownBecause(std::string reason) {
    whyUnknown = std::move(reason);
    return {};
}

Size Application::agreed(const Size& bySpecification, const Size& byRuntime) {
    if (bySpecification == byRuntime ||
        (isAtLeast(bySpecification, byRuntime) && isAtLeast(byRuntime, bySpecification)))
        return bySpecification;
    return unknownBecause(fmt::format("ONNX's specification gives {}, and ONNX Runtime {}",
                                      textOf(bySpecification), textOf(byRuntime)));
}

void Application::restrict(const Size& one, const Size& other, std::string_view orElse,
                           std::string_view what) {
    if (!ledger.isOfInputsAlone(one) || !ledger.isOfInputsAlone(other))
        return;
    if (const std::optional<Equation> equation = simplifyEquation(one, other))
        ledger.note({ShapeFault::Kind::Restriction,
                     node.id,
                     {},
                     fmt::format("it works only where {} is {}{}, since {} are {} and {}",
                                 textOf(equation->expression), equation->number, orElse, what, textOf(one),
                                 textOf(other))});
}

Size Application::same(const Size& one, const Size& other, std::string_view what) {
    if (one == other || !one.known() || !other.known())
        return one.known() ? one : other;
    if (areUnequal(one, other))
        throw Misfit(fmt::format("{} are {} and {}, but must be equal", what, textOf(one), textOf(other)));
    restrict(one, other, "", what);
    const auto complexity = [&](const Size& size) {
        return std::tuple(!ledger.isOfInputsAlone(size), !size.isNumber(), !size.asSymbol(), size.asSymbol(),
                          size.length());
    };
    return complexity(other) < complexity(one) ? other : one;
}

Size Application::broadcast(const Size& one, const Size& other) {
    constexpr std::string_view what = "the sizes that it broadcasts";
    if (one == other || one == 1 || other == 1)
        return one == 1 ? other : one;
    const auto isNotOne = [](const Size& size) { return size == 0 || isAtLeast(size, 2); };
    if (isNotOne(one) && isNotOne(other))
        return same(one, other, what);
    if (isNotOne(one) || isNotOne(other)) {
        const auto& [wide, narrow] = isNotOne(one) ? std::tie(one, other) : std::tie(other, one);
        if (wide.isNumber() && narrow.asSymbol())
            restrict(narrow, wide, " or 1", what);
        return wide;
    }
    const Size wider = maximum(one, other);
    const bool isCertain = (wider == one || wider == other) && isAtLeast(minimum(one, other), 1);
    if (!wider.known() || isCertain)
        return wider;
    const auto isUnnamed = [&](const Size& size) {
        return size.asSymbol() && ledger.symbols[*size.asSymbol()].isUnnamed;
    };
    if (isUnnamed(one) && isUnnamed(other) && ledger.reach == Ledger::Reach::Certain)
        ledger.meetings.emplace(*one.asSymbol(), *other.asSymbol());
    if (const auto [first, second] = std::minmax({textOf(one), textOf(other)});
        ledger.isNewAssumption(first + " meets " + second))
        ledger.assumptions.push_back(fmt::format(
            "{} and {} meet in a broadcast at {}, so they are equal, or one is 1 and the other larger.",
            textOf(one), textOf(other), model.mention(node.id)));
    return wider;
}

Sizes Application::broadcast(std::span<const Size> one, std::span<const Size> other) {
    const std::span<const Size> longer = one.size() >= other.size() ? one : other;
    Sizes sizes(longer.begin(), longer.end());
    for (std::size_t back = 1; back <= std::min(one.size(), other.size()); ++back)
        sizes[sizes.size() - back] = broadcast(one[one.size() - back], other[other.size() - back]);
    return sizes;
}

} // namespace opscope
