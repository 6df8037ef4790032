#pragma once

#include "core/layout/rails.h"
#include "core/layout/slicing.h"

#include <map>

namespace opscope {

/// A level on its way to coordinates. Here x runs across the flow and y along it, whichever way it is drawn.
class PlacedLevel {
public:
    explicit PlacedLevel(Level planned) : level(std::move(planned)), lattice(level) {}

    /// Sizes the items and makes the requests. The levels inside this one must be settled.
    void prepare(const Sketch& sketch, std::span<const PlacedLevel> all);
    /// Works out coordinates from the replies so far. `titleSize` is for a framed level.
    void settle(Flow flow, Extent titleSize, std::span<const PlacedLevel> all);

    bool isPlaced(std::uint32_t vertex) const;
    Rect rectOf(std::uint32_t item) const;
    /// Where the inside of a Frame item has its origin.
    Point originOf(std::uint32_t item, std::span<const PlacedLevel> all) const;
    /// The x at which the links from `source` enter or leave an item.
    double portOf(std::uint32_t item, std::uint32_t source, bool entering,
                  std::span<const PlacedLevel> all) const;
    /// The hop by which an arc leaves its bus. An end that is not placed is NaN.
    Hop lastHopOf(std::uint32_t bus, std::uint32_t arc, std::span<const PlacedLevel> all) const;
    /// The y of a track in the gap below a rank.
    double trackLevel(std::uint32_t rank, std::uint32_t track) const;

    Level level;
    Lattice lattice;
    std::vector<Slice> slices;
    std::vector<double> centres;
    Rails rails;
    /// By rank.
    std::vector<double> tops;
    std::vector<double> bottoms;
    /// For a framed level, its frame.
    Rect bounds;

private:
    std::vector<Hop> placedHops(std::span<const PlacedLevel> all) const;
    void faceInnerPorts(std::span<const PlacedLevel> all);
    void stackRanks(double firstGap);

    double rankGap_ = 0;
    std::vector<Extent> sizes_;
    /// By item: how far its middle lies from its vertex.
    std::vector<double> offsets_;
    std::vector<double> breadths_;
    /// The Entry (true) and Exit items for each source box.
    std::map<std::pair<std::uint32_t, bool>, std::uint32_t> ports_;
};

} // namespace opscope
