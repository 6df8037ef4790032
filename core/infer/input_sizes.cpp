#include "core/infer/input_sizes.h"

#include "core/algebra/size_text.h"
#include "core/base/phrases.h"
#include "core/base/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace opscope {
namespace {

/// Some exporters write one of these for every free axis, whatever its size.
bool isRealName(const Dimension& dimension) {
    static const std::set<std::string_view> placeholders{"", "?", "*", "-1", "None"};
    return dimension.size < 0 && !placeholders.contains(dimension.symbol);
}

/// "batch size" becomes "batch_size". Empty if that gives no short identifier.
std::string wordsJoined(std::string name) {
    constexpr std::size_t longest = 20;
    std::ranges::replace_if(
        name, [](char letter) { return letter == ' ' || letter == '.' || letter == ':'; }, '_');
    return name.size() <= longest && isIdentifier(name) ? name : std::string();
}

} // namespace

InputSizes::InputSizes(const Model& model, const Inference& inference, Ledger& ledger)
    : model_(model),
      inference_(inference),
      ledger_(ledger),
      sizes_(inference.given.sizes),
      stated_(inference.given.values) {
    takeStatements();
    std::vector<std::pair<ValueId, ValueType>> declared;
    for (const ValueId input : model.mainGraph().inputs) {
        const auto found = inference.declared.find(input);
        declared.emplace_back(input, found == inference.declared.end() ? ValueType() : found->second);
    }
    // An expression may use a symbol of a later input, and a name that is made up must leave these alone.
    for (const auto& [input, type] : declared)
        addPlainNames(input, type);
    for (const auto& [value, type] : stated_)
        addPlainNames(value, type);
    for (const auto& [input, type] : declared)
        facts_[input] = factFor(input, type, false);
    for (const auto& [value, type] : stated_) {
        Fact fact = factFor(value, type, true);
        if (!fact.shape && fact.container.empty())
            fact.shape = facts_[value].shape;
        facts_[value] = std::move(fact);
    }
    std::set<std::uint32_t> used;
    for (const auto& entry : facts_) {
        for (const Size& size : entry.second.shape.value_or(Sizes()))
            std::ranges::copy(size.symbols(), std::inserter(used, used.end()));
    }
    for (const std::uint32_t index : used)
        freeSizes_.push_back(ledger.symbols[index].name);
}

/// A number in place of a named axis is the size of that name in the other inputs too.
void InputSizes::takeStatements() {
    for (const ValueId input : model_.mainGraph().inputs) {
        if (const auto given = inference_.given.inputs.find(model_[input].name);
            given != inference_.given.inputs.end())
            stated_.try_emplace(input, given->second);
        const auto stated = stated_.find(input);
        const auto declared = inference_.declared.find(input);
        if (stated == stated_.end() || declared == inference_.declared.end() || !stated->second.shape ||
            !declared->second.shape)
            continue;
        const Shape& before = *declared->second.shape;
        const Shape& after = *stated->second.shape;
        for (std::size_t axis = 0; axis < before.size() && before.size() == after.size(); ++axis) {
            if (isRealName(before[axis]) && after[axis].size >= 0)
                sizes_.try_emplace(before[axis].symbol, after[axis].size);
            else if (before[axis].size >= 0 && before[axis] != after[axis])
                replacedSizes_.insert(before[axis].size);
        }
    }
}

void InputSizes::addPlainNames(ValueId value, const ValueType& type) {
    for (std::size_t axis = 0; type.shape && axis < type.shape->size(); ++axis) {
        const Dimension& dimension = (*type.shape)[axis];
        if (isRealName(dimension) && isIdentifier(dimension.symbol) && !named_.contains(dimension.symbol))
            named_[dimension.symbol] = addSymbol(dimension.symbol, dimension.symbol, {value, axis});
    }
}

Fact InputSizes::factFor(ValueId value, const ValueType& type, bool isStated) {
    Fact fact = factOf(type, [](std::string_view /*name*/) { return Size(); });
    fact.isFromData = true;
    for (std::size_t axis = 0; type.shape && axis < type.shape->size(); ++axis) {
        const Dimension& dimension = (*type.shape)[axis];
        if (dimension.size >= 0)
            continue;
        const Size size = isRealName(dimension) ? sizeOfNamedAxis(dimension.symbol, {value, axis})
                                                : sizeOfUnnamedAxis({value, axis}, isStated);
        (*fact.shape)[axis] = givenSize(placeName({value, axis})).value_or(size);
    }
    return fact;
}

Size InputSizes::sizeOfNamedAxis(const std::string& name, const ValueAxis& axis) {
    if (const auto known = named_.find(name); known != named_.end())
        return known->second;
    const Size expression = sizeNamed(name);
    if (!expression.known() || (expression.isNumber() && expression.number() < 0)) {
        const std::string joined = wordsJoined(name);
        return named_[name] = addSymbol(
                   joined.empty() ? nameForAxis(model_[axis.first], axis.second) : joined, name, axis);
    }
    if (!sizes_.contains(name))
        ledger_.assume(printable(fmt::format("Axis {} of the input '{}' has the size that its name says: {}.",
                                             axis.second, model_[axis.first].name, name)));
    return named_[name] = givenSize(name).value_or(expression.atLeast(0));
}

Size InputSizes::sizeOfUnnamedAxis(const ValueAxis& axis, bool isStated) {
    const auto same = inference_.sameAxes.find(axis);
    const Size own = addSymbol(nameForAxis(model_[axis.first], axis.second), {}, axis);
    if (isStated || same == inference_.sameAxes.end() || own.isNumber() ||
        !facts_.contains(same->second.first))
        return own;
    ledger_.assume(
        printable(fmt::format("The unnamed axes {} and {} are equal, since they meet in a broadcast.",
                              placeName(same->second), placeName(axis))));
    return (*facts_[same->second.first].shape)[same->second.second];
}

Size InputSizes::addSymbol(const std::string& wanted, const std::string& nameInFile, const ValueAxis& axis) {
    const Size symbol = ledger_.addInputSymbol(wanted, axis.first, axis.second, nameInFile.empty());
    allSymbols_.push_back(ledger_.symbols.back().name);
    for (const std::string& name : {allSymbols_.back(), nameInFile, placeName(axis)}) {
        if (const std::optional<Size> given = name.empty() ? std::nullopt : givenSize(name))
            return *given;
    }
    return symbol;
}

std::optional<Size> InputSizes::givenSize(const std::string& name) {
    const auto given = sizes_.find(name);
    if (given == sizes_.end())
        return std::nullopt;
    usedNames_.insert(name);
    return given->second;
}

std::string InputSizes::placeName(const ValueAxis& axis) const {
    return fmt::format("{}[{}]", model_[axis.first].name, axis.second);
}

Size InputSizes::sizeNamed(std::string_view name) const {
    if (const auto known = named_.find(name); known != named_.end())
        return known->second;
    return parseSize(name, [&](std::string_view word) {
        const auto known = named_.find(word);
        return known == named_.end() ? Size() : known->second;
    });
}

Result<void> InputSizes::checkNames() const {
    if (inference_.given.isLenient)
        return {};
    for (const auto& [name, size] : inference_.given.sizes) {
        if (!usedNames_.contains(name))
            return failure(fmt::format("no input has a free size named '{}'; {}", printable(name),
                                       allSymbols_.empty() ? "all their sizes are fixed"
                                                           : "they have " + quotedList(allSymbols_)));
        if (size < 0)
            return failure(fmt::format("the size of '{}' cannot be below zero", printable(name)));
    }
    std::vector<std::string> inputs;
    for (const ValueId input : model_.mainGraph().inputs)
        inputs.push_back(model_[input].name);
    for (const auto& entry : inference_.given.inputs) {
        if (std::ranges::count(inputs, entry.first) == 0)
            return failure(fmt::format("the model has no input '{}'; it has {}", printable(entry.first),
                                       inputs.empty() ? "none" : quotedList(inputs)));
    }
    return {};
}

} // namespace opscope
