#include "core/layout/slicing.h"

#include "core/base/disjoint_sets.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace opscope {
namespace {

constexpr std::size_t smallestSlice = 100;
/// How many more items a slice takes in, hoping for a narrower seam.
constexpr std::size_t itemsToLookAhead = 250;
constexpr std::size_t widestSeam = 4;
/// A slice that finds no seam accepts one more crossing value for so many items.
constexpr std::size_t itemsPerExtraCrossing = 400;
/// As a share of a piece's width.
constexpr double leastMirrorGain = 0.1;
/// Older Graphviz cannot keep vertices more than 65,535 points apart.
constexpr double widestVertex = 20000;

std::vector<std::uint32_t> seamBelow(const Lattice& lattice, std::uint32_t rank) {
    std::vector<std::uint32_t> origins;
    for (const Lattice::Segment& segment : lattice.segmentsByRank[rank])
        origins.push_back(segment.from);
    std::ranges::sort(origins);
    origins.erase(std::unique(origins.begin(), origins.end()), origins.end());
    return origins;
}

std::uint32_t endOfSlice(const Lattice& lattice, std::uint32_t firstRank) {
    const auto rankCount = static_cast<std::uint32_t>(lattice.verticesByRank.size());
    std::size_t items = 0;
    std::size_t narrowest = std::numeric_limits<std::size_t>::max();
    std::uint32_t best = rankCount;
    for (std::uint32_t rank = firstRank; rank + 1 < rankCount; ++rank) {
        items += static_cast<std::size_t>(std::ranges::count_if(
            lattice.verticesByRank[rank], [&](std::uint32_t vertex) { return !lattice.isWaypoint(vertex); }));
        if (items < smallestSlice)
            continue;
        const std::size_t crossing = seamBelow(lattice, rank).size();
        if (crossing < narrowest) {
            narrowest = crossing;
            best = rank + 1;
        }
        const bool isNarrowing = best == rank + 1;
        if (narrowest <= 1 || (!isNarrowing && items > smallestSlice + itemsToLookAhead &&
                               narrowest <= widestSeam + items / itemsPerExtraCrossing))
            return best;
    }
    return rankCount;
}

/// How hard dot tries to make a segment vertical.
int weightOf(const Lattice& lattice, const Lattice::Segment& segment, bool isOnlyWay) {
    if (lattice.vertices[segment.from].onSpine && lattice.vertices[segment.to].onSpine)
        return 200;
    if (lattice.isWaypoint(segment.from) && lattice.isWaypoint(segment.to))
        return 8;
    return isOnlyWay ? 4 : 1;
}

class Slicer {
public:
    Slicer(const Lattice& lattice, std::span<const double> breadths)
        : lattice_(lattice),
          breadths_(breadths),
          parts_(lattice.vertices.size()),
          pieceOf_(lattice.vertices.size()),
          numbers_(lattice.vertices.size()),
          outCounts_(lattice.vertices.size()),
          inCounts_(lattice.vertices.size()) {
        for (std::size_t rank = 0; rank < lattice.segmentsByRank.size(); ++rank) {
            for (const Lattice::Segment& segment : lattice.segmentsByRank[rank]) {
                ++outCounts_[segment.from];
                ++inCounts_[segment.to];
            }
        }
    }

    Slice cut(std::uint32_t firstRank, std::uint32_t endRank) {
        std::vector<std::uint32_t> vertices =
            firstRank > 0 ? seamBelow(lattice_, firstRank - 1) : std::vector<std::uint32_t>();
        std::vector<Lattice::Segment> segments;
        for (std::uint32_t rank = firstRank; rank < endRank; ++rank) {
            std::ranges::copy(lattice_.verticesByRank[rank], std::back_inserter(vertices));
            if (rank > 0)
                std::ranges::copy(lattice_.segmentsByRank[rank - 1], std::back_inserter(segments));
        }
        for (const std::uint32_t vertex : vertices) {
            parts_.isolate(vertex);
            pieceOf_[vertex] = noIndex;
        }
        for (const Lattice::Segment& segment : segments)
            parts_.join(segment.from, segment.to);

        Slice slice{firstRank, endRank, {}};
        for (const std::uint32_t vertex : vertices) {
            std::uint32_t& index = pieceOf_[parts_.leader(vertex)];
            if (index == noIndex) {
                index = nextIndex(slice.pieces);
                slice.pieces.emplace_back();
            }
            SlicePiece& piece = slice.pieces[index];
            numbers_[vertex] = static_cast<int>(piece.vertices.size());
            piece.vertices.push_back(vertex);
            piece.seamCount += lattice_.vertices[vertex].rank < firstRank ? 1 : 0;
            piece.unit = std::max(piece.unit, std::ceil(breadths_[vertex] / widestVertex));
        }
        for (const Lattice::Segment& segment : segments) {
            const bool isOnlyWay = outCounts_[segment.from] == 1 && inCounts_[segment.to] == 1;
            slice.pieces[pieceOf_[parts_.leader(segment.to)]].request.edges.push_back(
                {numbers_[segment.from], numbers_[segment.to], weightOf(lattice_, segment, isOnlyWay)});
        }
        for (SlicePiece& piece : slice.pieces) {
            for (const std::uint32_t vertex : piece.vertices)
                piece.request.widths.push_back(
                    2 * static_cast<int>(std::ceil(breadths_[vertex] / piece.unit / 2)));
        }
        return slice;
    }

private:
    const Lattice& lattice_;
    std::span<const double> breadths_;
    DisjointSets parts_;
    std::vector<std::uint32_t> pieceOf_;
    std::vector<int> numbers_;
    std::vector<std::uint32_t> outCounts_;
    std::vector<std::uint32_t> inCounts_;
};

/// Shifts and mirrors the pieces of each slice into place.
class Joiner {
public:
    Joiner(const Lattice& lattice, std::span<const double> breadths)
        : centres(lattice.vertices.size(), std::numeric_limits<double>::quiet_NaN()),
          lattice_(lattice),
          breadths_(breadths),
          extents_(lattice.verticesByRank.size(), {far, -far}) {}

    void add(const Slice& slice) {
        const auto hasSpine = [&](const SlicePiece& piece) {
            return std::ranges::any_of(
                piece.vertices, [&](std::uint32_t vertex) { return lattice_.vertices[vertex].onSpine; });
        };
        const auto main = std::ranges::find_if(slice.pieces, hasSpine);
        if (main != slice.pieces.end())
            place(*main);
        for (auto piece = slice.pieces.begin(); piece != slice.pieces.end(); ++piece) {
            if (piece != main)
                place(*piece);
        }
    }

    std::vector<double> centres;

private:
    static constexpr double far = std::numeric_limits<double>::infinity();

    /// The piece's centres with its spine at 0; without a spine, with its seam where the slice before has it.
    /// Aligning every seam instead would let small offsets add up to a drift.
    std::vector<double> aligned(const SlicePiece& piece, double mirror) const {
        std::vector<double> placed = piece.reply.value_or(DotReply());
        std::vector<double> spineShifts;
        std::vector<double> seamShifts;
        for (std::size_t place = 0; place < placed.size(); ++place) {
            placed[place] *= mirror * piece.unit;
            if (lattice_.vertices[piece.vertices[place]].onSpine)
                spineShifts.push_back(-placed[place]);
            if (place < piece.seamCount && !std::isnan(centres[piece.vertices[place]]))
                seamShifts.push_back(centres[piece.vertices[place]] - placed[place]);
        }
        std::vector<double>& shifts = spineShifts.empty() ? seamShifts : spineShifts;
        std::ranges::sort(shifts);
        const double shift = shifts.empty() ? -placed.back() : shifts[shifts.size() / 2];
        for (double& centre : placed)
            centre += shift;
        return placed;
    }

    double seamMismatch(const SlicePiece& piece, const std::vector<double>& placed) const {
        double sum = 0;
        for (std::size_t place = 0; place < piece.seamCount; ++place)
            sum += std::abs(centres[piece.vertices[place]] - placed[place]);
        return sum;
    }

    void place(const SlicePiece& piece) {
        std::vector<double> placed = aligned(piece, 1);
        if (piece.seamCount > 1) {
            std::vector<double> mirrored = aligned(piece, -1);
            // A row of branches keeps its reading order, and its side, unless there is much to gain.
            const auto [left, right] = std::ranges::minmax(placed);
            if (seamMismatch(piece, placed) - seamMismatch(piece, mirrored) >
                leastMirrorGain * (right - left))
                placed = std::move(mirrored);
        }
        // It moves aside until it is clear of the pieces placed before: the shorter way if it has a seam to
        // stay near, else in reading order.
        double toRight = 0;
        double toLeft = 0;
        for (std::size_t place = piece.seamCount; place < placed.size(); ++place) {
            const std::uint32_t vertex = piece.vertices[place];
            const auto [left, right] = extents_[lattice_.vertices[vertex].rank];
            toRight = std::max(toRight, right - (placed[place] - breadths_[vertex] / 2));
            toLeft = std::min(toLeft, left - (placed[place] + breadths_[vertex] / 2));
        }
        const double shift = piece.seamCount == 0 || toRight <= -toLeft ? toRight : toLeft;
        for (std::size_t place = piece.seamCount; place < placed.size(); ++place) {
            const std::uint32_t vertex = piece.vertices[place];
            auto& [left, right] = extents_[lattice_.vertices[vertex].rank];
            centres[vertex] = placed[place] + shift;
            left = std::min(left, centres[vertex] - breadths_[vertex] / 2);
            right = std::max(right, centres[vertex] + breadths_[vertex] / 2);
        }
    }

    const Lattice& lattice_;
    std::span<const double> breadths_;
    /// By rank: what is taken so far.
    std::vector<std::pair<double, double>> extents_;
};

} // namespace

bool Slice::isSolved() const {
    return std::ranges::all_of(pieces, [](const SlicePiece& piece) { return piece.reply.has_value(); });
}

std::vector<Slice> sliceUp(const Lattice& lattice, std::span<const double> breadths) {
    Slicer slicer(lattice, breadths);
    std::vector<Slice> slices;
    for (std::uint32_t rank = 0; rank < lattice.verticesByRank.size(); rank = slices.back().endRank)
        slices.push_back(slicer.cut(rank, endOfSlice(lattice, rank)));
    return slices;
}

std::vector<double> joinSlices(const Lattice& lattice, std::span<const double> breadths,
                               std::span<const Slice> slices) {
    Joiner joiner(lattice, breadths);
    for (const Slice& slice : slices) {
        if (slice.isSolved())
            joiner.add(slice);
    }
    return std::move(joiner.centres);
}

} // namespace opscope
