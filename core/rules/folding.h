#pragma once

#include "core/rules/application.h"

/// Following the elements of small tensors through an operator.
namespace opscope {

/// An input whose sizes are numbers, read by index. Elements that are not known read as unknown.
class ElementGrid {
public:
    /// Nothing unless its sizes are numbers and, unless it `mayBeBlank`, something is known of its elements.
    static std::optional<ElementGrid> of(Application& in, std::size_t slot, bool mayBeBlank = false);

    /// The index is broadcast against the sizes. Unknown outside them.
    Element at(std::span<const std::int64_t> index) const;
    const Integers& sizes() const { return sizes_; }

private:
    Integers sizes_;
    const Elements* elements_ = nullptr;
};

/// Whether an output has few enough elements to follow them.
bool isSmall(const Fact& fact);
bool hasElements(const Fact& fact);

/// Calls `visit` with each index in row-major order.
void forEachIndex(const Integers& sizes, const std::function<void(const Integers&)>& visit);

/// Works out the elements of an output, if it is small.
void fold(Application& in, Fact& output, const std::function<Element(const Integers& index)>& elementAt);

/// The same for the first output, if each of its elements is one of the first input's. `toSource` changes the
/// index of the one into that of the other.
void foldByMoving(Application& in, const std::function<void(Integers& index)>& toSource);

} // namespace opscope
