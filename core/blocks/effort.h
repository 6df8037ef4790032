#pragma once

#include "core/base/control.h"

#include <cstdint>

namespace opscope {

/// Bounds a search by steps and not by seconds, so that its result is the same on every machine.
class Effort {
public:
    Effort(std::size_t steps, const Control& control)
        : left_(static_cast<std::int64_t>(steps)), control_(control) {}

    void spend(std::size_t steps) { left_ -= static_cast<std::int64_t>(steps); }
    void allow(std::size_t steps) { left_ = static_cast<std::int64_t>(steps); }
    bool isOver() const { return left_ < 0 || control_.stopped(); }

private:
    std::int64_t left_;
    const Control& control_;
};

} // namespace opscope
