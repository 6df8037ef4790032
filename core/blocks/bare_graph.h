#pragma once

#include "core/blocks/node_labels.h"

#include <array>

namespace opscope {

/// A node's number in a BareGraph.
using Vertex = std::uint32_t;

/// The operators of one graph, without names, Constants, or whatever lies on or behind a cycle. They are
/// numbered from structure alone, producers first, much as a program would compute them.
struct BareGraph {
    enum class Role : std::uint8_t {
        /// Shape arithmetic, and what depends on constants alone.
        Auxiliary,
        /// Cast, Reshape and the like, which compute nothing.
        Conversion,
        /// Conv, MatMul and the like.
        Computing,
        Other
    };

    /// An edge, as seen from one end.
    struct Link {
        Vertex other = 0;
        /// The same for all inputs of a commutative operator.
        std::uint32_t slot = 0;
        std::uint32_t output = 0;
    };

    static constexpr std::size_t colourCount = 6;

    struct Facts {
        NodeId node;
        std::uint32_t label = 0;
        /// The length of the longest path that ends here.
        std::uint32_t depth = 0;
        Role role = Role::Other;
        /// Counted up to a few.
        std::uint8_t dataReaders = 0;
        /// The r-th is a hash of all that lies up to r edges upstream.
        std::array<std::uint32_t, colourCount> colours{};
    };

    /// The links of all vertices in one direction.
    struct Links {
        std::vector<std::uint32_t> starts;
        std::vector<Link> all;

        std::span<const Link> operator[](Vertex vertex) const {
            return {all.data() + starts[vertex], all.data() + starts[vertex + 1]};
        }
    };

    std::vector<Facts> vertices;
    /// By rising slot.
    Links inputs;
    /// By rising reader.
    Links readers;

    const Facts& operator[](Vertex vertex) const { return vertices[vertex]; }
    std::uint32_t size() const { return nextIndex(vertices); }
    bool isData(Vertex vertex) const { return vertices[vertex].role != Role::Auxiliary; }
};

/// Makes the bare graphs of one model.
class BareGraphMaker {
public:
    explicit BareGraphMaker(const Model& model);

    BareGraph make(const Graph& graph);

private:
    struct Draft;

    Draft read(const Graph& graph);

    const Model& model_;
    NodeLabels labels_;
    std::vector<bool> isShapeArithmetic_;
    /// These two go by operator index.
    std::vector<bool> commutes_;
    std::vector<BareGraph::Role> roles_;
    /// By value index: the operator of a draft that makes it.
    std::vector<std::uint32_t> makers_;
};

} // namespace opscope
