#include "core/infer/hints.h"

#include "core/base/text.h"
#include "core/graph/display.h"
#include "core/graph/nesting.h"

#include <fmt/format.h>

namespace opscope {

Hints::Hints(const Model& model, const Inference& inference, const InputSizes& inputs, Ledger& ledger)
    : model_(model),
      given_(inference.given),
      inputs_(inputs),
      ledger_(ledger),
      stored_(model.values.size()),
      staleSizes_(inputs.replacedSizes()) {
    for (const auto& [value, type] : inference.declared)
        stored_[value.index] = &type;
}

Fact Hints::storedFact(const ValueType& stored) {
    return factOf(stored, [&](std::string_view name) {
        auto known = names_.find(name);
        if (known == names_.end())
            known = names_.emplace(name, inputs_.sizeNamed(name)).first;
        return known->second.isNumber() && known->second.number() < 0 ? Size() : known->second;
    });
}

std::optional<ShapeFault::Kind> Hints::judge(const Value& value, const Fact& stored, const Fact& inferred) {
    using enum ShapeFault::Kind;
    // What a function stores may be true of another call.
    const ShapeFault::Kind wrong =
        given_.changesTypes() || model_[outermostGraph(model_, value.graph)].isFunction ? StaleSize
                                                                                        : WrongType;
    // What a container holds may be known in part only.
    if (!stored.container.empty() || !inferred.container.empty())
        return std::nullopt;
    const auto isTyped = [](const Fact& fact) { return fact.element != ElementType::Unknown; };
    if (isTyped(stored) && isTyped(inferred) && stored.element != inferred.element)
        return wrong;
    if (!stored.shape || !inferred.shape)
        return std::nullopt;
    if (stored.shape->size() != inferred.shape->size())
        return wrong;
    std::optional<ShapeFault::Kind> fault;
    for (std::size_t axis = 0; axis < stored.shape->size(); ++axis) {
        const Size& hint = (*stored.shape)[axis];
        const Size& size = (*inferred.shape)[axis];
        if (!hint.known() || !size.known() || hint == size || !ledger_.isOfInputsAlone(size))
            continue;
        if (hint.isNumber() && ledger_.reach != Ledger::Reach::Never)
            staleSizes_.insert(*hint.number());
        if (hint.isNumber() && size.isNumber())
            fault = wrong;
        else if (!fault && (hint.isNumber() || isAtLeast(hint, size + 1) || isAtLeast(size, hint + 1)))
            fault = StaleSize;
    }
    return fault;
}

void Hints::applyStatement(const Value& value, const Fact& stated, Fact& inferred) {
    const ValueType known = typeOf(inferred);
    if (contradict(known, typeOf(stated)))
        ledger_.note({ShapeFault::Kind::WrongStatement, value.producer, value.id,
                      fmt::format("the type of '{}' is {}, not {}", printable(value.name), typeText(known),
                                  typeText(typeOf(stated)))});
    for (std::size_t axis = 0;
         stated.shape && inferred.shape && axis < std::min(stated.shape->size(), inferred.shape->size());
         ++axis) {
        if (const Size& before = (*inferred.shape)[axis];
            before.isNumber() && before != (*stated.shape)[axis])
            staleSizes_.insert(*before.number());
    }
    if (stated.shape && stated.shape != inferred.shape)
        inferred = stated;
    inferred.element = stated.element;
    inferred.container = stated.container;
}

void Hints::hideElementsIfOpaque(ValueId value, Fact& fact) const {
    if (given_.opaque.contains(value)) {
        fact = fact.typeOnly();
        fact.isFromData = true;
    }
}

void Hints::apply(const Value& value, Fact& inferred) {
    hideElementsIfOpaque(value.id, inferred);
    if (const ValueType* declared = stored_[value.id.index]) {
        Fact stored = storedFact(*declared);
        if (stored.shape && given_.outdated.contains(value.id))
            stored.shape.emplace(stored.shape->size());
        if (const std::optional<ShapeFault::Kind> fault = judge(value, stored, inferred))
            ledger_.note({*fault, value.producer, value.id,
                          fmt::format("'{}' is {}, but the file declares it as {}", printable(value.name),
                                      typeText(typeOf(inferred)), typeText(*declared))});
        else
            fillGaps(stored, inferred);
    }
    if (given_.values.contains(value.id))
        applyStatement(value, inputs_.facts().at(value.id), inferred);
}

bool Hints::declaresVector(ValueId value) const {
    const ValueType* declared = stored_[value.index];
    return declared != nullptr && declared->shape && declared->shape->size() == 1;
}

void Hints::fillGaps(const Fact& stored, Fact& inferred) const {
    if (inferred.element == ElementType::Unknown && inferred.container.empty()) {
        inferred.element = stored.element;
        inferred.container = stored.container;
    }
    if (!stored.shape || !inferred.container.empty())
        return;
    if (!inferred.shape)
        inferred.shape.emplace(stored.shape->size());
    for (std::size_t axis = 0; axis < stored.shape->size(); ++axis) {
        const Size& hint = (*stored.shape)[axis];
        const bool isStale =
            hint.isNumber() && (inferred.doubtsStoredSizes || staleSizes_.contains(*hint.number()));
        if (!(*inferred.shape)[axis].known() && !isStale)
            (*inferred.shape)[axis] = hint;
    }
}

} // namespace opscope
