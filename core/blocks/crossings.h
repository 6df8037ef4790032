#pragma once

#include "core/blocks/worktable.h"

namespace opscope {

/// How many data values would cross each cut through one column. The cut p lies before the p-th member.
struct Crossings {
    /// What is counted of the values between the column and free vertices. Those that it shares with the next
    /// column, such as a mask, never are.
    enum class Outside : std::uint8_t { Counted, Ignored };

    Crossings(const Worktable& table, std::uint32_t column, Outside outside);

    /// Besides one way in and one way out.
    std::size_t extraWires() const {
        return std::max(0, entering.front() - 1) + std::max(0, leaving.back() - 1);
    }

    /// The column's data vertices, in rising order.
    std::vector<Vertex> members;
    /// By cut, if the outside is counted: what a block that began there would take in, and what one that
    /// ended there would give out.
    std::vector<std::int32_t> entering;
    std::vector<std::int32_t> leaving;
    /// By cut, if it is ignored: the values that do either.
    std::vector<std::int32_t> passing;
};

} // namespace opscope
