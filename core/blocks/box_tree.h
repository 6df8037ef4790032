#pragma once

#include "core/blocks/alignment.h"
#include "core/blocks/effort.h"
#include "core/blocks/repeats.h"

#include <map>

namespace opscope {

/// The repeats accepted so far in one graph, each instance a box. One box of a repeat stays open and stands
/// for all of them: what is later found in it holds for the others too.
class BoxTree {
public:
    BoxTree(const BareGraph& graph, Effort& effort);

    /// The innermost box around a vertex; 0 is the graph itself.
    std::uint32_t boxOf(Vertex vertex) const { return boxOf_[vertex]; }
    bool isOpen(Vertex vertex) const { return boxes_[boxOf_[vertex]].isOpen; }
    /// Boxes are numbered as they are made.
    std::uint32_t boxCount() const { return nextIndex(boxes_); }

    /// Accepts a repeat, each column of which lies directly in an open box. If that would make cycles, it
    /// returns the columns to blame instead.
    std::vector<std::uint32_t> add(const Alignment& alignment);

    /// Outermost first.
    std::vector<Repeat> repeats() const;

private:
    struct Box {
        std::uint32_t parent = 0;
        std::uint32_t repeat = noIndex;
        bool isOpen = false;
        /// The vertices outside that read from it.
        std::vector<Vertex> exits;
    };
    /// An instance, as rows of the repeat whose open box holds it, or else as vertices.
    struct Placed {
        std::uint32_t outerRepeat = noIndex;
        std::vector<std::uint32_t> members;
    };
    using Instances = std::vector<std::vector<Vertex>>;
    class CycleSearch;

    /// No path that goes past this vertex comes back to `last` or before it, though it goes through boxes.
    Vertex horizonOf(Vertex last) const;
    void addStretch(Vertex first, Vertex last);
    void makeBoxes(const Alignment& alignment);
    static Instances spelledOut(const std::vector<Placed>& repeat, const std::vector<Instances>& outer);
    std::vector<std::uint32_t> upstreamFirst(const Instances& instances,
                                             std::vector<std::uint32_t>& owners) const;

    const BareGraph& graph_;
    Effort& effort_;
    std::vector<Box> boxes_;
    /// These two go by vertex. The second is its place in its box.
    std::vector<std::uint32_t> boxOf_;
    std::vector<std::uint32_t> placeOf_;
    /// Disjoint ranges of vertices, first to last, such that each box lies within one.
    std::map<Vertex, Vertex> stretches_;
    /// By vertex, then by box: how far a search for cycles has got with it.
    std::vector<std::uint32_t> visits_;
    std::uint32_t searches_ = 0;
    /// The instances of each.
    std::vector<std::vector<Placed>> repeats_;
};

} // namespace opscope
