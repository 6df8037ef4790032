#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace opscope {

/// A list of `T` for each of the indices 0 to size() - 1, stored in two flat arrays.
template <typename T>
class Adjacency {
public:
    Adjacency() = default;

    /// Each list keeps the order that its entries have in `entries`.
    Adjacency(std::size_t size, const std::vector<std::pair<std::uint32_t, T>>& entries)
        : starts_(size + 1, 0), items_(entries.size()) {
        for (const auto& entry : entries)
            ++starts_[entry.first + 1];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        std::vector<std::uint32_t> next = starts_;
        for (const auto& [list, item] : entries)
            items_[next[list]++] = item;
    }

    std::span<const T> operator[](std::size_t list) const {
        return {items_.data() + starts_[list], items_.data() + starts_[list + 1]};
    }

    /// The place of the first entry of `list`, if the entries of all lists are numbered in one run.
    std::uint32_t offset(std::size_t list) const { return starts_[list]; }
    std::size_t entryCount() const { return items_.size(); }
    std::size_t size() const { return starts_.size() - 1; }

private:
    std::vector<std::uint32_t> starts_{0};
    std::vector<T> items_;
};

} // namespace opscope
