#pragma once

#include "core/graph/tensor.h"
#include "core/graph/value_type.h"
#include "core/rules/element.h"

namespace opscope {

/// What is known of a value without running the model.
struct Fact {
    /// The elements `first`, `first + step`, ... in row-major order, however many there are.
    struct Ramp {
        Size first;
        Size step;
    };

    /// For a sequence or an optional, these two are what holds for all that it has.
    ElementType element = ElementType::Unknown;
    std::optional<Sizes> shape;
    /// As in ValueType.
    std::string container;

    /// In row-major order.
    std::shared_ptr<const Elements> elements;
    /// Has the elements until they are first asked for.
    const Tensor* constant = nullptr;
    std::shared_ptr<const Ramp> ramp;
    /// Of a sequence whose length is known.
    std::shared_ptr<const std::vector<Fact>> items;
    /// Its elements depend on those of the model's inputs, or on chance, and not on sizes alone.
    bool isFromData = false;
    /// Its unknown sizes may differ from run to run, so a number that the file stores tells nothing of them.
    bool doubtsStoredSizes = false;
    /// Of a sequence: the number of its items, which may be an expression.
    Size itemCount;

    /// The same without what is known of its elements.
    Fact typeOnly() const {
        return {.element = element,
                .shape = shape,
                .container = container,
                .isFromData = isFromData,
                .doubtsStoredSizes = doubtsStoredSizes};
    }
    void takeElementsOf(const Fact& other);
    /// Reads them from `constant` if need be, and perhaps from disk. Null if none is known.
    const Elements* readElements();
};

Fact factOf(const Tensor& constant);
/// `sizeNamed` reads a symbolic dimension.
Fact factOf(const ValueType& type, const std::function<Size(std::string_view)>& sizeNamed);
ValueType typeOf(const Fact& fact);

/// What holds for both. `differing` gives the size for an axis on which they are known and unlike.
Fact commonFact(const Fact& one, const Fact& other,
                const std::function<Size(std::size_t axis)>& differing = {});

/// Whether it can be shown that each size is at least 1.
bool hasNoEmptyAxis(std::span<const Size> sizes);

/// Nothing unless all are numbers.
std::optional<std::vector<std::int64_t>> numbersOf(std::span<const Size> sizes);

} // namespace opscope
