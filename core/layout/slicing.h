#pragma once

#include "core/layout/dot_request.h"
#include "core/layout/lattice.h"

namespace opscope {

/// A connected part of a slice, which is arranged by itself.
struct SlicePiece {
    /// By vertex of the request. The first are the seam: those of the slice before that lead into this one.
    std::vector<std::uint32_t> vertices;
    std::size_t seamCount = 0;
    DotRequest request;
    /// How many pixels one point of the request stands for.
    double unit = 1;
    std::optional<DotReply> reply;
};

/// The ranks from `firstRank` to just before `endRank`.
struct Slice {
    std::uint32_t firstRank = 0;
    std::uint32_t endRank = 0;
    std::vector<SlicePiece> pieces;

    bool isSolved() const;
};

/// Cuts only where few values cross. Requests number their vertices afresh, so repeated layers give equal
/// ones. `breadths` holds the room across the flow that each vertex needs.
std::vector<Slice> sliceUp(const Lattice& lattice, std::span<const double> breadths);

/// The centre of each vertex across the flow, with the spine at 0. NaN in slices that are not solved yet.
std::vector<double> joinSlices(const Lattice& lattice, std::span<const double> breadths,
                               std::span<const Slice> slices);

} // namespace opscope
