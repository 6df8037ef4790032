#pragma once

#include "core/base/adjacency.h"
#include "core/base/id.h"

/// Layout takes boxes in and gives geometry out. It knows nothing of models, text or colour.
namespace opscope {

struct Point {
    double x = 0;
    double y = 0;
};

struct Extent {
    double width = 0;
    double height = 0;

    bool operator==(const Extent&) const = default;
};

struct Rect {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;
};

enum class Flow : std::uint8_t { TopDown, LeftRight };

/// The arrows into a box stand so far apart where it is wide enough, and keep so far from its corners.
constexpr double arrowSpacing = 14;
constexpr double cornerRoom = 10;

struct Sketch {
    struct Box {
        Extent size;
        /// How much of the side that faces its producers arrows may land on, around the middle.
        double inletRoom = 0;
        /// The size of a stub: a tag that stands for links of this box that are too long to draw.
        Extent stubSize;
        std::uint32_t frame = noIndex;
        /// How much it counts towards the main flow. The heaviest way through the graph is drawn straight.
        double weight = 1;
    };

    struct Frame {
        Extent titleSize;
        /// Comes before its children.
        std::uint32_t parent = noIndex;
    };

    struct Link {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        /// It carries something beside the main flow, such as a size or a mask, and is no residual
        /// connection.
        bool isAside = false;
    };

    Flow flow = Flow::TopDown;
    /// Where links form a cycle, the earlier box goes on top.
    std::vector<Box> boxes;
    std::vector<Frame> frames;
    std::vector<Link> links;
    /// The box whose surroundings are wanted first; without one, the top.
    std::uint32_t urgentBox = noIndex;
    /// The least room between one rank of boxes and the next.
    double rankGap = 24;
};

struct Geometry {
    /// A smooth line through its knots, parallel to the flow at each; between two knots that are level with
    /// each other it runs straight across. Links from one box share wires as far as their ways agree, and so
    /// do many links into one box, so wires form trees.
    struct Wire {
        std::uint32_t firstKnot = 0;
        std::uint32_t knotCount = 0;
        /// The next towards the root of its tree: the wire that it branches from, or that it merges into.
        std::uint32_t upstream = noIndex;
        bool hasArrow = false;
        /// It leads from the foot of one column to the top of the next, straight from knot to knot.
        bool isReturn = false;
    };

    /// A tag at one end of links that are too long to draw, or that lead backwards.
    struct Stub {
        Rect rect;
        /// One of the links that it stands for, and how many there are.
        std::uint32_t link = 0;
        std::uint32_t linkCount = 0;
        std::uint32_t wire = noIndex;
        bool isAtSource = false;
        /// Its links leave several boxes, so it is to show their number and not a name.
        bool hasManySources = false;
    };

    /// As in the Sketch. What is not placed yet has no width.
    std::vector<Rect> boxes;
    std::vector<Rect> frames;
    /// By frame: where its spine crosses its leading edge.
    std::vector<Point> frameAnchors;
    std::vector<Stub> stubs;
    std::vector<Wire> wires;
    std::vector<Point> knots;
    /// By link: the outermost wire of each of its stretches. Those and all upstream of them make up the link.
    Adjacency<std::uint32_t> linkWires;
    Rect bounds;
    bool complete = true;

    std::span<const Point> knotsOf(const Wire& wire) const {
        return std::span(knots).subspan(wire.firstKnot, wire.knotCount);
    }
};

} // namespace opscope
