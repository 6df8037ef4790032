#pragma once

#include "core/base/control.h"

#include <cstddef>

namespace opscope {

/// Bounds a search by steps and not by seconds, so that its result is the same on every machine.
class Effort {
public:
    explicit Effort(const Control& control) : control_(control) {}

    /// From now on.
    void allow(std::size_t steps) { limit_ = spent_ + steps; }
    void spend(std::size_t steps) { spent_ += steps; }
    std::size_t spent() const { return spent_; }
    bool isOver() const { return spent_ > limit_ || control_.stopped(); }

private:
    const Control& control_;
    std::size_t spent_ = 0;
    std::size_t limit_ = 0;
};

} // namespace opscope
