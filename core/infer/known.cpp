#include "core/infer/known.h"

#include "core/graph/encoding.h"

#include <cmath>

namespace opscope {

std::int64_t toInteger(double number) {
    if (std::abs(number) < 0x1p63)
        return static_cast<std::int64_t>(number);
    return number > 0 ? std::numeric_limits<std::int64_t>::max() : std::numeric_limits<std::int64_t>::min();
}

Known knownOf(const ValueType& type, const Tensor* constant) {
    Known known{type, {}};
    // Floats bear on shapes only as the scales of a resize or the bounds of a range.
    if (constant == nullptr || type.element == ElementType::String ||
        constant->elementCount() > (isFloating(type.element) ? 8 : 64) ||
        std::holds_alternative<Tensor::Sparse>(constant->storage))
        return known;
    if (const auto elements = constant->read(0, constant->elementCount())) {
        known.elements.emplace();
        for (const Scalar& element : *elements)
            known.elements->push_back(asReal(element));
    }
    return known;
}

Known knownOf(const Value& value) {
    return knownOf(value.type, value.tensor.get());
}

} // namespace opscope
