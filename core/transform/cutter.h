#pragma once

#include "core/io/blueprint.h"

namespace opscope {

struct CutRequest {
    /// From any graphs. A node in a body or function of another of them comes as part of that other.
    std::vector<NodeId> nodes;
    /// Adds the nodes on paths from one of `nodes` to another.
    bool fillsGaps = false;
    /// Adds all that they depend on.
    bool backToInputs = false;
    /// Whether a value that nothing reads is an output even where there are others. An optional result never
    /// is.
    bool givesUnread = true;
    /// Further outputs: values that no node computes, or that are withheld.
    std::vector<ValueId> alsoGives;
    /// These are no outputs, whatever reads them. With `dropsUnneeded`, the nodes that only they need stay
    /// behind.
    std::set<ValueId> withheld;
    bool dropsUnneeded = false;
};

/// Cuts submodels out of one model, each in time proportional to its own size. Nodes of bodies and functions
/// are lifted into the submodel's main graph; a function is taken as its first call uses it.
class Cutter {
public:
    explicit Cutter(ModelPtr model);

    const ModelPtr& model() const { return model_; }

    /// Its boundary has the types that the model knows, which may be none.
    Result<Blueprint> cut(const CutRequest& request) const;

    /// The call nearest to the main graph; none if it is never reached from there.
    NodeId firstCall(GraphId function) const { return firstCalls_[function.index]; }
    /// For a function's input, what the first call gives: nothing without a call, no value for an empty slot.
    std::optional<ValueId> argumentFor(ValueId input) const;

private:
    class Cut;

    ModelPtr model_;
    std::vector<NodeId> firstCalls_;
    /// By node index: a place in an order in which each graph is sorted and follows those around it.
    std::vector<std::uint32_t> ranks_;
    /// For each annotated value, the graph that annotates it and the place there.
    std::multimap<ValueId, std::pair<GraphId, std::size_t>> annotations_;
};

} // namespace opscope
