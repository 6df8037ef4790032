#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace opscope {

/// An array of sets of path lengths from 1 to `longest`, as bits. With `saturating`, the longest stands for
/// any length from there on, so a walk without bounds needs the one bit.
class LengthSets {
public:
    using Set = std::span<std::uint64_t>;
    using ConstSet = std::span<const std::uint64_t>;

    LengthSets() = default;
    LengthSets(std::size_t count, std::uint32_t longest, bool saturating)
        : longest_(longest), saturating_(saturating), words_((longest + 63) / 64), bits_(count * words_) {}

    Set operator[](std::size_t index) { return {bits_.data() + index * words_, words_}; }
    ConstSet operator[](std::size_t index) const { return {bits_.data() + index * words_, words_}; }

    /// What `length` becomes with one more node; 0 if that is too long.
    std::uint32_t next(std::uint32_t length) const {
        if (length < longest_)
            return length + 1;
        return saturating_ ? length : 0;
    }

    static bool contains(ConstSet set, std::uint32_t length) {
        return length > 0 && ((set[(length - 1) / 64] >> ((length - 1) % 64)) & 1U) != 0;
    }

    static void insert(Set set, std::uint32_t length) {
        set[(length - 1) / 64] |= std::uint64_t{1} << ((length - 1) % 64);
    }

    static void unite(Set set, ConstSet other) {
        for (std::size_t word = 0; word < set.size(); ++word)
            set[word] |= other[word];
    }

    static bool intersect(ConstSet set, ConstSet other) {
        for (std::size_t word = 0; word < set.size(); ++word) {
            if ((set[word] & other[word]) != 0)
                return true;
        }
        return false;
    }

    /// The shortest length and one past the longest; equal for an empty set.
    static std::pair<std::uint32_t, std::uint32_t> bounds(ConstSet set) {
        std::pair<std::uint32_t, std::uint32_t> range{0, 0};
        for (std::uint32_t word = 0; word < set.size(); ++word) {
            if (set[word] == 0)
                continue;
            if (range.first == 0)
                range.first = word * 64 + static_cast<std::uint32_t>(std::countr_zero(set[word])) + 1;
            range.second = word * 64 + static_cast<std::uint32_t>(std::bit_width(set[word])) + 1;
        }
        return range;
    }

    /// Adds to `set` each length whose next() is in `later`.
    void uniteEarlier(Set set, ConstSet later) const {
        for (std::size_t word = 0; word < words_; ++word)
            set[word] |= later[word] >> 1U | (word + 1 < words_ ? later[word + 1] << 63U : 0);
        if (saturating_ && contains(later, longest_))
            insert(set, longest_);
    }

    /// Adds to `set` the next() of each length in `earlier`, if `allowed` has it. Returns whether there was
    /// one.
    bool uniteLater(Set set, ConstSet earlier, ConstSet allowed) const {
        bool any = saturating_ && contains(earlier, longest_) && contains(allowed, longest_);
        if (any)
            insert(set, longest_);
        for (std::size_t word = 0; word < words_; ++word) {
            const std::uint64_t moved =
                (earlier[word] << 1U | (word > 0 ? earlier[word - 1] >> 63U : 0)) & allowed[word];
            set[word] |= moved;
            any = any || moved != 0;
        }
        return any;
    }

private:
    std::uint32_t longest_ = 1;
    bool saturating_ = true;
    std::size_t words_ = 1;
    std::vector<std::uint64_t> bits_;
};

} // namespace opscope
