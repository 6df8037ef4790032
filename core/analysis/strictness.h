#pragma once

#include "core/graph/model.h"
#include "core/graph/nesting.h"

namespace opscope {

/// The ways in which a rule, which changes a model, is read more strictly than a search.
struct Strictness {
    /// A type that ONNX defines means ONNX's operator, and no function or custom operator of that name.
    bool types = false;
    /// A constant that may change when the model runs has no value.
    bool variables = false;
    /// An exception to `variables`: an initializer that is also an input of the main graph keeps its value.
    bool inputsAreFrozen = false;
    /// A number has to be equal to the digits written.
    bool numbers = false;

    static Strictness ofRule(bool inputsAreFrozen = false) { return {true, true, inputsAreFrozen, true}; }
};

/// The elements of a constant; null for another value, and for one that the strictness does not trust.
inline const Tensor* elementsOf(const Model& model, ValueId value, Strictness strictness) {
    return strictness.variables && mayChange(model, value, strictness.inputsAreFrozen)
               ? nullptr
               : model[value].tensor.get();
}

} // namespace opscope
