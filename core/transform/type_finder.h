#pragma once

#include "core/base/disjoint_sets.h"
#include "core/transform/cutter.h"

namespace opscope {

/// Finds types that loading left unknown: inside functions, by inference from the first call; behind unknown
/// operators, from what the schemas of the neighbours demand. It never guesses a rank.
class TypeFinder {
public:
    /// The cutter must outlive it.
    explicit TypeFinder(const Cutter& cutter) : cutter_(cutter), model_(*cutter.model()) {}

    /// Sets the element type of a value for which it is not certain, and of all that must have the same type.
    void state(ValueId value, std::string_view dtype) { groupOf(value).dtype = dtype; }

    /// As much as is certain.
    ValueType typeOf(ValueId value);
    /// The likeliest element type for a value whose type is not certain.
    ElementType guessFor(ValueId value);

private:
    /// What is known of values that must have one element type.
    struct Group {
        std::optional<std::vector<std::string>> allowed;
        std::string dtype;
        ElementType guess = ElementType::Unknown;
    };

    ValueType inferred(ValueId value);
    /// Infers `function`, and with it the others that lie as many calls deep: each inference derives a
    /// model, which is slow.
    void inferThroughCalls(GraphId function);
    int callDepthOf(GraphId function) const;
    void inferTogether(const std::vector<GraphId>& functions);
    Group& groupOf(ValueId value);
    void formGroups();

    const Cutter& cutter_;
    const Model& model_;
    std::set<GraphId> inferredFunctions_;
    std::map<ValueId, ValueType> inFunctions_;
    std::optional<DisjointSets> sets_;
    std::map<std::uint32_t, Group> groups_;
};

} // namespace opscope
