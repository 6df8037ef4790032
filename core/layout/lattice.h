#pragma once

#include "core/layout/level.h"

namespace opscope {

/// A level in which every segment leads from one rank to the next. The arcs that carry one box's links out of
/// one item share a bus: a chain of waypoints, one in each rank that it passes. Gathered arcs end one rank
/// down, on a collector: such a chain that leads into their target.
struct Lattice {
    /// The first vertices are the level's items, at the same indices; the waypoints follow.
    struct Vertex {
        std::uint32_t rank = 0;
        bool onSpine = false;
        /// Arcs join a collector here.
        bool isJunction = false;
    };

    struct Segment {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
    };

    struct Bus {
        /// In the order in which they branch off.
        std::vector<std::uint32_t> arcs;
        std::uint32_t firstWaypoint = 0;
        std::uint32_t endWaypoint = 0;
    };

    struct Collector {
        std::uint32_t target = 0;
        std::uint32_t firstWaypoint = 0;
        std::uint32_t endWaypoint = 0;
    };

    explicit Lattice(const Level& level);

    bool isWaypoint(std::uint32_t vertex) const { return vertex >= itemCount; }

    std::uint32_t itemCount = 0;
    std::vector<Vertex> vertices;
    std::vector<Bus> buses;
    std::vector<Collector> collectors;
    /// By arc: the vertex to which its bus takes it.
    std::vector<std::uint32_t> ends;
    Adjacency<std::uint32_t> verticesByRank;
    /// By the rank that they leave.
    Adjacency<Segment> segmentsByRank;

private:
    using RankedSegments = std::vector<std::pair<std::uint32_t, Segment>>;

    void addCollectors(const Level& level, RankedSegments& segments);
    void addBuses(const Level& level, RankedSegments& segments);
};

} // namespace opscope
