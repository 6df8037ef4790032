#pragma once

#include "core/base/control.h"
#include "core/graph/model.h"
#include "core/match/length_sets.h"
#include "core/match/predicate.h"
#include "core/query/syntax.h"

namespace opscope {

class Tracer;

using StepPredicate = std::function<bool(const Node& from, const Node& to)>;
using Path = std::vector<NodeId>;

struct WalkOptions {
    bool greedy = false;
    /// If set, a path needs an inner node that satisfies it.
    NodePredicate via;
    /// In nodes, both ends included.
    std::optional<std::uint32_t> minLength;
    std::optional<std::uint32_t> maxLength;
};

/// `from start through relay to end`. An empty `relay` passes every step; an empty `end` means no `to`.
struct WalkRules {
    NodePredicate start;
    StepPredicate relay;
    NodePredicate end;
    Direction direction;
    WalkOptions options;
};

/// The rules keep a reference to the model.
WalkRules rulesOf(const Model& model, const WalkQuery& query, const Reading& reading = {});

/// What a node is on the paths through it. It can be all three.
struct Roles {
    bool start : 1 = false;
    bool relay : 1 = false;
    bool end : 1 = false;

    bool any() const { return start || relay || end; }
    bool operator==(const Roles&) const = default;
};

/// All paths of a walk, held as the steps that lie on them. Its cost grows with the graph, never with the
/// number of paths. The model must outlive it.
class Walk {
public:
    static Result<Walk> run(const Model& model, const WalkRules& rules, const Control& control = {},
                            Tracer* tracer = nullptr);

    const Model& model() const { return *model_; }
    Direction direction() const { return direction_; }
    /// Every node on some path, in file order.
    const std::vector<NodeId>& opset() const { return opset_; }
    Roles roles(NodeId node) const { return roles_[node.index]; }
    /// Whether some path steps between the two, in whichever direction the walk goes.
    bool joins(NodeId producer, NodeId consumer) const;

private:
    friend class WalkBuilder;
    friend class PathCounts;
    friend class PathIndex;
    friend class PathTraffic;

    /// Whether the walk goes on from the node that a step reaches, or the path ends there.
    enum class Step : std::uint8_t { None, Go, Stop };

    /// A path at a node that it goes on from. `layer` is the last one once `via` is met, or if there is no
    /// `via`; `length` counts its nodes so far.
    struct State {
        NodeId node;
        std::uint32_t layer = 0;
        std::uint32_t length = 1;
    };

    Walk() = default;

    const Adjacency<NodeId>& neighbours() const {
        return direction_ == Direction::Down ? model_->consumers : model_->producers;
    }
    std::size_t cell(NodeId node, std::uint32_t layer) const {
        return std::size_t{slots_[node.index]} * layers_ + layer;
    }
    std::uint32_t layerAt(NodeId inner, std::uint32_t layerBefore) const {
        return layers_ > 1 && satisfiesVia_[inner.index] ? 1 : layerBefore;
    }
    bool mayStop(const State& state) const {
        return state.layer + 1 == layers_ && stoppingLengths_.contains(stoppingLengths_[0], state.length);
    }
    /// The state after a Go step, if a path runs through it.
    std::optional<State> advance(const State& state, NodeId to) const;

    const Model* model_ = nullptr;
    Direction direction_ = Direction::Down;
    std::vector<NodeId> opset_;
    std::vector<Roles> roles_;
    /// By entry of neighbours(). A step that lies on no path is None.
    std::vector<Step> steps_;
    /// The nodes that the walk leaves, each after all that it goes on to; and each node's place among them.
    std::vector<NodeId> order_;
    std::vector<std::uint32_t> slots_;
    std::uint32_t layers_ = 1;
    std::vector<bool> satisfiesVia_;
    /// By cell(): the lengths at which some path is in that state.
    LengthSets live_;
    /// One set: the lengths from which a Stop step makes a path within the bounds.
    LengthSets stoppingLengths_;
};

} // namespace opscope
