#pragma once

#include "core/diagram/folding.h"
#include "core/diagram/retouches.h"
#include "core/layout/geometry.h"

namespace opscope {

/// Which part of a model to draw, and how much of it to fold away.
struct View {
    GraphId graph = mainGraphId;
    Folding folding;
    bool hidesShapeArithmetic = false;
    /// If set, just these nodes, of whichever graphs, with the values at their boundary.
    std::optional<std::vector<NodeId>> only;
    /// Adds to `only` the nodes up to so many steps away.
    std::uint32_t context = 0;
    /// Draws QuantizeLinear/DequantizeLinear pairs as part of the wires.
    bool hidesQuantizers = false;
    /// The groups that `folding` is about, if they are more than the model's modules.
    OutlinePtr outline;
    /// Makes it an overview for a page of this size: only the work on data has boxes, and a run is always
    /// drawn once, as its first group is folded.
    std::optional<Extent> page;
    /// How much an overview has given up to fit its page. From 1 on, a closed group says only what it does.
    std::uint32_t coarseness = 0;
    /// May be null.
    RetouchesPtr retouches;

    bool operator==(const View&) const = default;
};

/// What a View shows, before anything has a size or a place. Indices are into the Diagram's own arrays.
struct Diagram {
    /// An input that is drawn inside its consumer, or a way into a body or function.
    struct Row {
        ValueId value;
        std::uint32_t slot = 0;
        GraphId graph;
    };

    struct Box {
        enum class Kind : std::uint8_t { Operator, Group, Input, Output };
        Kind kind = Kind::Operator;
        NodeId node;
        ValueId value;
        /// A stacked run goes from `group` to `lastGroup`.
        GroupId group;
        GroupId lastGroup;
        /// How many groups, inputs or outputs it stands for.
        std::uint32_t runLength = 1;
        std::uint32_t operatorCount = 0;
        std::uint32_t frame = noIndex;
        std::vector<Row> rows;
    };

    /// An open group. In an overview it may stand for a run, of which it shows the first.
    struct Frame {
        GroupId group;
        std::uint32_t parent = noIndex;
        GroupId lastGroup;
        std::uint32_t runLength = 1;
    };

    /// One arrow. The edges into a closed group from one box share it.
    struct Link {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
    };

    /// Without a consumer, it leads to an Output box.
    struct Edge {
        ValueId value;
        NodeId consumer;
        std::uint32_t link = 0;
        /// Which of the consumer's inputs it is.
        std::uint32_t slot = 0;
        /// What leaves the box upstream. It differs from `value` where the wire stands for nodes.
        ValueId origin;
        /// An end of it is in a later group of an open run.
        bool isEcho = false;
        /// It leads past nodes that the user has hidden.
        bool isBypass = false;
    };

    /// Whether a box is drawn for this node alone, and not for its like in other groups of a run too.
    bool hasOwnBox(NodeId node) const;

    /// Producers first, as far as groups allow.
    std::vector<Box> boxes;
    /// A parent comes before its children.
    std::vector<Frame> frames;
    std::vector<Link> links;
    std::vector<Edge> edges;
    /// By node index: the box that shows the node or has it tucked away, else noIndex.
    std::vector<std::uint32_t> boxOf;
};

/// `outline` is the view's, if that has one.
Diagram diagramOf(const Model& model, const Outline& outline, const View& view);

} // namespace opscope
