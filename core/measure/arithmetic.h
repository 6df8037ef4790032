#pragma once

#include "core/algebra/size.h"
#include "core/graph/model.h"

namespace opscope {

class Application;

enum class Arithmetic : std::uint8_t {
    /// It is no convolution, matrix product, recurrent cell or attention.
    None,
    Counted,
    /// There is no rule for it.
    Unknown,
};

Arithmetic arithmeticOf(const Operator& op);

/// Of an operator that is counted, once the facts about its outputs are there.
Size multiplyAddsOf(Application& in);

} // namespace opscope
