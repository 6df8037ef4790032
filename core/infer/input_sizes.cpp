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
    ledger.leastInputSize = inference.given.mayBeEmpty ? 0 : 1;
    takeStatements();
    std::vector<std::pair<ValueId, ValueType>> declared;
    for (const ValueId input : model.mainGraph().inputs) {
        const auto found = inference.declared.find(input);
        declared.emplace_back(input, found == inference.declared.end() ? ValueType() : found->second);
    }
    // An expression may use a symbol of a later input, and a name that is made up must leave these alone.
    for (const auto& [input, type] : declared) {
        const auto stated = stated_.find(input);
        const bool isReplaced = stated != stated_.end() && stated->second.shape;
        addPlainNames(input, isReplaced ? stated->second : type, !isReplaced);
    }
    for (const auto& [value, type] : stated_)
        addPlainNames(value, type, false);
    for (const auto& [before, after] : renamed_) {
        if (const Size size = sizeNamed(after); size.known() && !sizes_.contains(before))
            named_.try_emplace(before, size);
    }
    for (const auto& [input, type] : declared)
        addPlainNames(input, type, false);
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

/// What takes the place of a named axis, a number or a name, does so in the other inputs too.
void InputSizes::takeStatements() {
    for (const ValueId input : model_.mainGraph().inputs) {
        if (const auto given = inference_.given.inputs.find(model_[input].name);
            given != inference_.given.inputs.end())
            stated_.try_emplace(input, given->second);
        const auto stated = stated_.find(input);
        const auto declared = inference_.declared.find(input);
        if (declared == inference_.declared.end() || !declared->second.shape)
            continue;
        const Shape& before = *declared->second.shape;
        const Shape& after = stated != stated_.end() && stated->second.shape ? *stated->second.shape : before;
        for (std::size_t axis = 0; axis < before.size() && before.size() == after.size(); ++axis)
            takeAxis({input, axis}, before[axis], after[axis]);
    }
}

void InputSizes::takeAxis(const ValueAxis& axis, const Dimension& before, const Dimension& after) {
    if (before.size >= 0 && before != after)
        replacedSizes_.insert(before.size);
    if (!isRealName(before))
        return;
    if (isRealName(after) && after.symbol != before.symbol)
        renamed_.try_emplace(before.symbol, after.symbol);
    const DimensionSizes& given = inference_.given.sizes;
    const auto byPlace = given.find(placeName(axis));
    const std::int64_t size = after.size < 0 && byPlace != given.end() ? byPlace->second : after.size;
    if (size < 0)
        return;
    const std::int64_t taken = sizes_.try_emplace(before.symbol, size).first->second;
    // Inputs whose types are all replaced need not share a size any more.
    const bool isBinding =
        after.size < 0 || (given.contains(before.symbol) && !inference_.given.values.contains(axis.first));
    if (taken != size && isBinding)
        noteConflict(before.symbol, taken, size);
}

void InputSizes::noteConflict(const std::string& name, std::int64_t one, std::int64_t other) {
    conflict_ = fmt::format("'{}' is given two sizes, {} and {}", printable(name), one, other);
}

void InputSizes::addPlainNames(ValueId value, const ValueType& type, bool skipsRenamed) {
    for (std::size_t axis = 0; type.shape && axis < type.shape->size(); ++axis) {
        const Dimension& dimension = (*type.shape)[axis];
        if (isRealName(dimension) && isIdentifier(dimension.symbol) && !named_.contains(dimension.symbol) &&
            !(skipsRenamed && renamed_.contains(dimension.symbol)))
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
    Size own = addSymbol(nameForAxis(model_[axis.first], axis.second), {}, axis);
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
    Size size = symbol;
    for (const std::string& name : {allSymbols_.back(), nameInFile, placeName(axis)}) {
        const std::optional<Size> given = name.empty() ? std::nullopt : givenSize(name);
        if (given && size.isNumber() && size != *given)
            noteConflict(allSymbols_.back(), *size.number(), *given->number());
        size = size.isNumber() ? size : given.value_or(size);
    }
    return size;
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
    if (!conflict_.empty())
        return failure(conflict_);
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
