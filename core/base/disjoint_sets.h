#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace opscope {

/// Union-find over the indices 0 to size - 1.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t size) : leaders_(size) {
        std::iota(leaders_.begin(), leaders_.end(), 0);
    }

    std::uint32_t leader(std::uint32_t member) {
        while (leaders_[member] != member)
            member = leaders_[member] = leaders_[leaders_[member]];
        return member;
    }

    void join(std::uint32_t first, std::uint32_t second) { leaders_[leader(second)] = leader(first); }
    /// Makes `member` a set of its own. Others may point through it, so do this to all members of a set or
    /// none.
    void isolate(std::uint32_t member) { leaders_[member] = member; }

private:
    std::vector<std::uint32_t> leaders_;
};

} // namespace opscope
