#include "core/blocks/precedence.h"

namespace opscope {

bool Precedence::mayYieldTo(const RepeatCandidate& rival) const {
    if (rival.range.max < favourite_.range.min || favourite_.range.max < rival.range.min)
        return false;
    return isLongerVariant(rival) || hasMoreRuns(rival) || mayBeSplitBy(rival) || mayNestIn(rival);
}

bool Precedence::isLongerVariant(const RepeatCandidate& rival) const {
    const auto lengthOf = [](const RepeatCandidate& candidate) {
        return std::pair(candidate.isChain() ? candidate.followers : 0, candidate.alignment.columns);
    };
    return 4 * rival.alignment.rows() >= 3 * favourite_.alignment.rows() &&
           lengthOf(rival) > lengthOf(favourite_) &&
           (rival.alignment.columns > favourite_.alignment.columns || favourite_.isChain());
}

bool Precedence::isCloseInWorth(const RepeatCandidate& rival) const {
    return 10 * rival.worth >= 6 * favourite_.worth;
}

bool Precedence::hasMoreRuns(const RepeatCandidate& rival) const {
    return rival.alignment.columns > favourite_.alignment.columns && rival.isChain() && isCloseInWorth(rival);
}

/// Two blocks that happen to be neighbours in a few places are better told apart.
bool Precedence::mayBeSplitBy(const RepeatCandidate& rival) const {
    constexpr std::uint32_t fewestRows = 16;
    return !favourite_.isChain() && rival.alignment.columns > favourite_.alignment.columns &&
           rival.alignment.rows() >= std::max(fewestRows, favourite_.alignment.rows() / 8);
}

bool Precedence::mayNestIn(const RepeatCandidate& rival) const {
    const Alignment& own = favourite_.alignment;
    const Alignment& other = rival.alignment;
    if (other.columns >= own.columns || 5 * other.rows() < 7 * own.rows())
        return false;
    return 2 * rival.followers >= other.columns ||
           (other.rows() > 2 * own.rows() && 3 * rival.worth >= favourite_.worth);
}

void Precedence::loadFavourite() {
    if (!std::exchange(isLoaded_, true))
        table_.load(favourite_.alignment);
}

std::vector<std::uint32_t> Precedence::sharesOf(const Alignment& other) {
    loadFavourite();
    std::vector<std::uint32_t> shares(other.columns);
    for (std::uint32_t row = 0, rows = other.rows(); row < rows; ++row) {
        for (std::uint32_t column = 0; column < other.columns; ++column)
            shares[column] += table_.isFree(other.at(row, column)) ? 0 : 1;
    }
    return shares;
}

bool Precedence::sharesAnEndWith(const Alignment& other) const {
    std::vector<Vertex> own = favourite_.alignment.column(favourite_.alignment.columns / 2);
    std::erase_if(own, [&](Vertex vertex) { return !table_.graph().isData(vertex); });
    if (own.empty())
        return false;
    const auto ends = std::ranges::minmax(own);
    return std::ranges::any_of(other.cells,
                               [&](Vertex vertex) { return vertex == ends.min || vertex == ends.max; });
}

bool Precedence::isOutrunBy(const RepeatCandidate& rival) {
    const bool isVariant = isLongerVariant(rival) && isCloseInWorth(rival);
    if (!isVariant && !hasMoreRuns(rival) && !mayBeSplitBy(rival))
        return false;
    const std::vector<std::uint32_t> shares = sharesOf(rival.alignment);
    if (isVariant)
        return std::ranges::max(shares) > 0;
    const auto isBeyond = [&](std::uint32_t share) { return 2 * share < rival.alignment.rows(); };
    for (std::uint32_t column = 0; hasMoreRuns(rival) && column < shares.size(); ++column) {
        const std::uint32_t before = rival.predecessors[column];
        if (before != noIndex && isBeyond(shares[before]) != isBeyond(shares[column]))
            return true;
    }
    return mayBeSplitBy(rival) && std::ranges::any_of(shares, isBeyond) && sharesAnEndWith(rival.alignment);
}

bool Precedence::nestsIn(const RepeatCandidate& rival) {
    if (!mayNestIn(rival))
        return false;
    loadFavourite();
    // By column of the favourite: the rival's column that it meets, and in how many vertices.
    std::vector<std::uint32_t> hosts(table_.columns(), noIndex);
    std::vector<std::uint32_t> shares(table_.columns());
    for (std::uint32_t cell = 0; cell < rival.alignment.cells.size(); ++cell) {
        const std::uint32_t guest = table_.columnOf(rival.alignment.cells[cell]);
        if (guest == noIndex)
            continue;
        const std::uint32_t host = cell % rival.alignment.columns;
        if (shares[guest]++ > 0 && hosts[guest] != host)
            return false;
        hosts[guest] = host;
    }
    for (std::uint32_t guest = 0; guest < shares.size(); ++guest) {
        const std::uint32_t before = favourite_.predecessors[guest];
        if ((shares[guest] != 0 && shares[guest] != table_.rows()) ||
            (before != noIndex && shares[before] != shares[guest]))
            return false;
    }
    return std::ranges::max(shares) > 0;
}

} // namespace opscope
