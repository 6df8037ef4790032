#include "core/edit/reshape_targets.h"

#include <algorithm>
#include <numeric>

namespace opscope {
namespace {

/// For each axis and for the end, the product of the sizes before it. An axis *spans* from its own to the
/// next, and axes of two shapes with the same span hold the same index.
Extents startsOf(const Extents& shape) {
    Extents starts{1};
    std::partial_sum(shape.begin(), shape.end(), std::back_inserter(starts), std::multiplies());
    return starts;
}

std::optional<Extents> resolved(const ReshapeAtSizes& reshape, Extents target) {
    std::int64_t known = 1;
    for (std::size_t axis = 0; axis < target.size(); ++axis) {
        if (target[axis] == 0 && !reshape.allowsZero && axis < reshape.input.size())
            target[axis] = reshape.input[axis];
        known *= target[axis] == -1 ? 1 : target[axis];
    }
    const std::int64_t count = startsOf(reshape.input).back();
    std::ranges::replace(target, -1, known > 0 ? count / known : 0);
    return startsOf(target).back() == count ? std::optional(target) : std::nullopt;
}

/// Finds the axis of the output that holds a changed axis of the input.
class AxisFollower {
public:
    explicit AxisFollower(const ReshapeAtSizes& reshape)
        : reshape_(reshape), from_(startsOf(reshape.inputBefore)), to_(startsOf(reshape.outputBefore)) {}

    /// Nothing if several could.
    std::optional<std::size_t> follow(std::size_t axis, const SizeChange& change) const {
        const std::int64_t size = reshape_.inputBefore[axis];
        for (const auto& [before, after] : change.numbers) {
            if (before == 0 || size % before != 0 || size / before * after != reshape_.input[axis])
                continue;
            const std::vector<std::size_t> own = before == 1 ? unitAxesFor(axis) : axesWithin(axis, before);
            // By convention the batch comes first.
            if (own.size() == 1 || (!own.empty() && to_[own.front()] == 1))
                return own.front();
            if (!own.empty())
                return std::nullopt;
        }
        std::vector<std::size_t> around;
        for (std::size_t place = 0; place < reshape_.outputBefore.size(); ++place) {
            if (reshape_.outputBefore[place] > 1 && to_[place] <= from_[axis] &&
                from_[axis + 1] <= to_[place + 1])
                around.push_back(place);
        }
        return around.size() == 1 ? std::optional(around.front()) : std::nullopt;
    }

private:
    std::vector<std::size_t> axesWithin(std::size_t axis, std::int64_t size) const {
        std::vector<std::size_t> found;
        for (std::size_t place = 0; place < reshape_.outputBefore.size(); ++place) {
            if (reshape_.outputBefore[place] == size && from_[axis] <= to_[place] &&
                to_[place + 1] <= from_[axis + 1])
                found.push_back(place);
        }
        return found;
    }

    /// Axes of size 1 have no span, so those at one place are told apart by their order.
    std::vector<std::size_t> unitAxesFor(std::size_t axis) const {
        std::vector<std::size_t> found = axesWithin(axis, 1);
        for (std::size_t other = 0; other < reshape_.input.size(); ++other) {
            if (other == axis || reshape_.inputBefore[other] != 1)
                continue;
            const auto isThere = [&](std::size_t place) { return to_[place] == from_[other]; };
            const bool comesFirst = other < axis;
            const auto there = std::ranges::count_if(found, isThere);
            // An axis that is the batch alone does not yield its only place to a later one.
            if (there == 0 || (there == 1 && !comesFirst && reshape_.inputBefore[axis] == 1))
                continue;
            found.erase(std::ranges::find_if(found, isThere) + (comesFirst ? 0 : there - 1));
        }
        return found;
    }

    const ReshapeAtSizes& reshape_;
    Extents from_;
    Extents to_;
};

} // namespace

Result<Extents> mendedTarget(const ReshapeAtSizes& reshape, const SizeChange& change) {
    const auto isEmpty = [](const Extents& shape) { return std::ranges::count(shape, 0) > 0; };
    if (reshape.input.size() != reshape.inputBefore.size() || isEmpty(reshape.inputBefore) ||
        isEmpty(reshape.input))
        return reshape.target;
    const std::optional<Extents> asItIs = resolved(reshape, reshape.target);
    const AxisFollower follower(reshape);
    Extents wanted = reshape.outputBefore;
    std::vector<bool> isCopy(wanted.size());
    for (std::size_t axis = 0; axis < reshape.input.size(); ++axis) {
        if (reshape.input[axis] == reshape.inputBefore[axis])
            continue;
        const std::optional<std::size_t> place = follower.follow(axis, change);
        if (!place && asItIs)
            return reshape.target;
        if (!place || wanted[*place] * reshape.input[axis] % reshape.inputBefore[axis] != 0)
            return failure("it is not clear which of its sizes has to follow");
        wanted[*place] = wanted[*place] * reshape.input[axis] / reshape.inputBefore[axis];
        isCopy[*place] = *place == axis && wanted[axis] == reshape.input[axis] && !reshape.allowsZero;
    }
    if (asItIs == wanted)
        return reshape.target;

    Extents target = reshape.target;
    for (std::size_t axis = 0; axis < target.size(); ++axis) {
        if (wanted[axis] != reshape.outputBefore[axis])
            target[axis] = change.hasFreeSizes ? (isCopy[axis] ? 0 : -1) : wanted[axis];
    }
    for (std::size_t axis = 0; axis < target.size() && !change.hadFreeSizes; ++axis) {
        const bool isUnchanged = wanted[axis] == reshape.outputBefore[axis];
        if (isUnchanged && (target[axis] == 0 || (target[axis] == -1 && std::ranges::count(target, -1) > 1)))
            target[axis] = wanted[axis];
    }
    if (std::ranges::count(target, -1) > 1 || resolved(reshape, target) != wanted)
        return failure("several of its sizes would be free, which a constant target cannot say");
    return target;
}

} // namespace opscope
