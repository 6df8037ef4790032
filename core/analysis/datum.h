#pragma once

#include "core/graph/model.h"

#include <array>
#include <forward_list>

namespace opscope {

/// Kleene's three values. `and` is the minimum, `or` the maximum.
enum class Truth : std::uint8_t { False, Unknown, True };

constexpr Truth truthOf(bool flag) {
    return flag ? Truth::True : Truth::False;
}

constexpr Truth operator!(Truth truth) {
    return static_cast<Truth>(2 - static_cast<int>(truth));
}

/// What a field or an expression yields. It owns nothing: it points into the model, the predicate or a
/// Scratch.
struct Datum {
    struct Unknown {};
    struct None {};
    struct AttributesOf {
        const Node* node;
    };
    struct Items {
        const Datum* first;
        std::size_t size;
    };
    /// `size` items along one axis of a tensor, from its element `offset` on. They are read when asked for.
    struct Block {
        const Tensor* tensor;
        std::uint64_t offset;
        std::size_t axis;
        std::size_t size;
    };

    std::variant<Unknown, None, bool, std::int64_t, double, std::string_view, NodeId, ValueId, AttributesOf,
                 Items, std::span<const ValueId>, std::span<const Dimension>, std::span<const Scalar>, Block>
        held;

    template <typename T>
    const T* as() const {
        return std::get_if<T>(&held);
    }
    bool isUnknown() const { return as<Unknown>() != nullptr; }
};

/// Owns the strings and lists that are made while one predicate is evaluated, and notes what it could not
/// have.
class Scratch {
public:
    Datum keep(std::string text);
    Datum keep(std::vector<Datum> items);
    Datum keep(const Scalar& scalar);

    /// Counts work, in elements compared, so that a generator can stop at the limit.
    void spend(std::uint64_t work) { work_ += work; }
    std::uint64_t work() const { return work_; }

    /// It reads ahead while a tensor is gone through in order.
    Datum elementOf(const Tensor& tensor, std::uint64_t place);

    /// Something is unknown for `cause`. That weights are absent is a fact about the file, which `known()`
    /// may rightly be asked for; any other cause makes its answer doubtful too.
    void noteGap(std::string cause, bool isFactOfFile = false);
    void noteKnownIsFalse() { decidedByGap_ = decidedByGap_ || hasDoubtfulGap_; }
    /// Why `outcome` may not be the predicate's true one; null if it is.
    const std::string* gapBehind(Truth outcome) const {
        return gap_ && (outcome == Truth::Unknown || decidedByGap_) ? &*gap_ : nullptr;
    }

private:
    struct Window {
        const Tensor* tensor = nullptr;
        std::uint64_t first = 0;
        std::vector<Scalar> elements;
    };

    /// One for each side of a comparison, the last used first.
    std::array<Window, 2> windows_;
    const Tensor* unreadable_ = nullptr;
    std::optional<std::string> gap_;
    std::uint64_t work_ = 0;
    bool hasDoubtfulGap_ = false;
    bool decidedByGap_ = false;
    std::forward_list<std::string> strings_;
    std::forward_list<std::vector<Datum>> lists_;
};

Datum datumOf(Truth truth);
Datum datumOf(const Scalar& scalar);
Datum datumOf(const Tensor& tensor, Scratch& scratch);

/// The items along one axis of a tensor, from its element `offset` on.
Datum blockOf(const Tensor& tensor, std::uint64_t offset, std::size_t axis);

} // namespace opscope
