#include "core/blocks/precedence.h"

namespace opscope {

Precedence::Precedence(Worktable& table, const RepeatCandidate& favourite)
    : table_(table), favourite_(favourite), isChain_(favourite.isChain()) {}

bool Precedence::mayYieldTo(const RepeatCandidate& rival) const {
    return mayBeOutrunBy(rival) || mayBeSplitBy(rival) || mayNestIn(rival);
}

bool Precedence::mayBeOutrunBy(const RepeatCandidate& rival) const {
    return rival.alignment.columns > favourite_.alignment.columns &&
           10 * rival.worth >= 6 * favourite_.worth &&
           (4 * rival.alignment.rows() >= 3 * favourite_.alignment.rows() || rival.isChain());
}

/// Two blocks that happen to be neighbours in a few places are better told apart.
bool Precedence::mayBeSplitBy(const RepeatCandidate& rival) const {
    constexpr std::uint32_t fewestRows = 16;
    return !isChain_ && rival.alignment.columns > favourite_.alignment.columns &&
           rival.alignment.rows() >= std::max(fewestRows, favourite_.alignment.rows() / 8);
}

bool Precedence::mayNestIn(const RepeatCandidate& rival) const {
    const Alignment& own = favourite_.alignment;
    const Alignment& other = rival.alignment;
    if (other.columns >= own.columns || 5 * other.rows() < 7 * own.rows())
        return false;
    return 2 * rival.followers() >= other.columns ||
           (other.rows() > 2 * own.rows() && 3 * rival.worth >= favourite_.worth);
}

void Precedence::loadFavourite() {
    if (!std::exchange(isLoaded_, true))
        table_.load(favourite_.alignment);
}

bool Precedence::isOutrunBy(const RepeatCandidate& rival) {
    if (!mayBeOutrunBy(rival) && !mayBeSplitBy(rival))
        return false;
    loadFavourite();
    const Alignment& other = rival.alignment;
    const auto isData = [&](Vertex vertex) { return table_.graph().isData(vertex); };
    std::vector<Vertex> own = favourite_.alignment.column(0);
    std::erase_if(own, std::not_fn(isData));
    const auto [first, last] = std::ranges::minmax(own);
    std::uint32_t beyond = 0;
    bool holdsAnEnd = false;
    for (std::uint32_t column = 0; column < other.columns; ++column) {
        std::uint32_t free = 0;
        for (const Vertex member : other.column(column)) {
            free += table_.isFree(member) ? 1 : 0;
            holdsAnEnd = holdsAnEnd || member == first || member == last;
        }
        beyond += 2 * free > other.rows() ? 1 : 0;
    }
    return beyond > 0 && beyond < other.columns && (holdsAnEnd || mayBeOutrunBy(rival));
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
