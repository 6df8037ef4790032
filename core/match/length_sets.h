#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace opscope {

/// An array of sets of path lengths from 1 to `longest`.
class LengthSets {
public:
    using Set = std::span<std::uint64_t>;
    using ConstSet = std::span<const std::uint64_t>;
    /// The shortest length and one past the longest; equal for an empty set.
    using Bounds = std::pair<std::uint32_t, std::uint32_t>;

    enum class Form : std::uint8_t {
        /// A bit for each length.
        Bits,
        /// Likewise, but the longest stands for any length from there on, so a walk without bounds needs one
        /// bit.
        SaturatingBits,
        /// One word with a set's bounds, which takes in the lengths between them too. That is enough where no
        /// path is too short, since a shorter way to a node then serves wherever a longer one does.
        Range
    };

    LengthSets() = default;
    LengthSets(std::size_t count, std::uint32_t longest, Form form)
        : longest_(longest),
          form_(form),
          words_(form == Form::Range ? 1 : (longest + 63) / 64),
          bits_(count * words_) {}

    Set operator[](std::size_t index) { return {bits_.data() + index * words_, words_}; }
    ConstSet operator[](std::size_t index) const { return {bits_.data() + index * words_, words_}; }

    /// What `length` becomes with one more node; 0 if that is too long.
    std::uint32_t next(std::uint32_t length) const {
        if (length < longest_)
            return length + 1;
        return saturates() ? length : 0;
    }

    bool contains(ConstSet set, std::uint32_t length) const {
        if (form_ == Form::Range)
            return length >= rangeIn(set).first && length < rangeIn(set).second;
        return length > 0 && ((set[(length - 1) / 64] >> ((length - 1) % 64)) & 1U) != 0;
    }

    void insert(Set set, std::uint32_t length) const {
        if (form_ == Form::Range)
            widen(set, {length, length + 1});
        else
            set[(length - 1) / 64] |= std::uint64_t{1} << ((length - 1) % 64);
    }

    void unite(Set set, ConstSet other) const {
        if (form_ == Form::Range) {
            widen(set, rangeIn(other));
            return;
        }
        for (std::size_t word = 0; word < set.size(); ++word)
            set[word] |= other[word];
    }

    bool intersect(ConstSet set, ConstSet other) const {
        if (form_ == Form::Range)
            return !isEmpty(common(rangeIn(set), rangeIn(other)));
        for (std::size_t word = 0; word < set.size(); ++word) {
            if ((set[word] & other[word]) != 0)
                return true;
        }
        return false;
    }

    Bounds bounds(ConstSet set) const {
        if (form_ == Form::Range)
            return rangeIn(set);
        Bounds range{0, 0};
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
        if (form_ == Form::Range) {
            const auto [first, end] = rangeIn(later);
            widen(set, {std::max(first, 2U) - 1, std::max(end, 1U) - 1});
            return;
        }
        for (std::size_t word = 0; word < words_; ++word)
            set[word] |= later[word] >> 1U | (word + 1 < words_ ? later[word + 1] << 63U : 0);
        if (saturates() && contains(later, longest_))
            insert(set, longest_);
    }

    /// Adds to `set` the next() of each length in `earlier`, if `allowed` has it. Returns whether there was
    /// one.
    bool uniteLater(Set set, ConstSet earlier, ConstSet allowed) const {
        if (form_ == Form::Range) {
            const auto [first, end] = rangeIn(earlier);
            const Bounds moved = common({first + 1, end + 1}, rangeIn(allowed));
            widen(set, moved);
            return !isEmpty(moved);
        }
        bool any = saturates() && contains(earlier, longest_) && contains(allowed, longest_);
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
    bool saturates() const { return form_ == Form::SaturatingBits; }

    static Bounds rangeIn(ConstSet set) {
        return {static_cast<std::uint32_t>(set[0]), static_cast<std::uint32_t>(set[0] >> 32U)};
    }

    static bool isEmpty(Bounds range) { return range.first >= range.second; }

    static Bounds common(Bounds one, Bounds other) {
        return {std::max(one.first, other.first), std::min(one.second, other.second)};
    }

    static void widen(Set set, Bounds more) {
        if (isEmpty(more))
            return;
        const Bounds held = isEmpty(rangeIn(set)) ? more : rangeIn(set);
        set[0] = std::min(held.first, more.first) | std::uint64_t{std::max(held.second, more.second)} << 32U;
    }

    std::uint32_t longest_ = 1;
    Form form_ = Form::SaturatingBits;
    std::size_t words_ = 1;
    std::vector<std::uint64_t> bits_;
};

} // namespace opscope
