#pragma once

#include "core/layout/geometry.h"

namespace opscope {

/// So many links out of one box, or into one, are too many to draw as curves of their own.
constexpr std::uint32_t wideFan = 8;

/// What lies directly in one frame, or in none. Each level is laid out by itself, and is one item in its
/// parent.
struct Level {
    struct Item {
        enum class Kind : std::uint8_t {
            Box,
            Frame,
            /// Where the links from one box cross the level's own frame.
            Entry,
            Exit,
            SourceStub,
            TargetStub,
        };
        Kind kind = Kind::Box;
        /// A frame's index, a box's, or for the other kinds that of the box that the links leave.
        std::uint32_t subject = 0;
        double weight = 0;
        std::uint32_t rank = 0;
        bool onSpine = false;
        /// Of a TargetStub: it stands for the links from other boxes than its subject too.
        bool hasManySources = false;
    };

    struct Arc {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        /// The box that its links leave.
        std::uint32_t source = 0;
        /// Whether all its links are beside the main flow.
        bool isAside = true;
        /// It is not drawn: stubs stand for it.
        bool stubbed = false;
        /// It is one of many long arcs into a box, which share a trunk.
        bool isGathered = false;
        bool leadsBack = false;
        bool onSpine = false;
    };

    std::uint32_t spanOf(const Arc& arc) const { return items[arc.to].rank - items[arc.from].rank; }

    std::vector<Item> items;
    std::vector<Arc> arcs;
    /// Pairs of a link and an arc that draws a stretch of that link.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> linkArcs;
    bool isFramed = false;
    /// In a frame, the first and the last rank hold just the entries and the exits.
    std::uint32_t rankCount = 0;
};

/// Level 0 is the top, and level f + 1 the inside of frame f. Items have their ranks, and long arcs are
/// stubbed or gathered.
std::vector<Level> levelsOf(const Sketch& sketch);

} // namespace opscope
