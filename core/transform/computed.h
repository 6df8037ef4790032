#pragma once

#include "core/graph/new_node.h"
#include "core/match/predicate.h"
#include "core/onnx/signatures.h"

/// From what the expressions of a rule's target yield to attributes and tensors.
namespace opscope {

/// Numbers or strings, in lists nested to any depth.
struct Computed {
    std::vector<std::int64_t> shape;
    std::vector<Scalar> elements;
    /// Set where it is a constant's value, or True or False.
    ElementType element = ElementType::Unknown;

    /// `element`, or else int64, float32 or string, by its elements.
    ElementType naturalType() const;
};

/// More than this many elements are not computed.
constexpr std::uint64_t mostComputedElements = 1U << 24U;

/// Nothing for None. An error's message is the rest of a sentence about the expression: "is unknown".
Result<std::optional<Computed>> compute(const Predicate& expression, const Subjects& subjects);

/// Without a `kind`, the value decides. An error's message reads as that of compute().
Result<NewAttribute> attributeFrom(std::string name, const Computed& value,
                                   std::optional<AttributeKind> kind);

} // namespace opscope
