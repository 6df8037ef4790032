#include "core/diagram/diagram.h"

#include "core/diagram/boundary_stacks.h"
#include "core/diagram/placement.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace opscope {
namespace {

using Box = Diagram::Box;

/// With more inputs and outputs than this, as with a key-value cache, each stays in the frame of its node.
constexpr std::size_t fewBoundaryValues = 8;
constexpr std::size_t readersOfSharedValue = 8;

class DiagramBuilder {
public:
    DiagramBuilder(const Model& model, const Outline& outline, const View& view)
        : model_(model),
          outline_(outline),
          view_(view),
          isOverview_(view.page.has_value()),
          isOfMatches_(view.only && view.folding == Folding()),
          isMember_(model.nodes.size()),
          isTucked_(model.nodes.size()),
          placement_(outline),
          drawnAs_(outline.groups.size(), noIndex),
          inputBoxes_(model.values.size(), noIndex) {
        diagram_.boxOf.assign(model.nodes.size(), noIndex);
    }

    Diagram build() {
        chooseMembers();
        if (!isOfMatches_)
            placement_.fold(view_.graph, view_.folding, isOverview_);
        // A match that is nothing but what would be left out is drawn all the same.
        const auto hasOtherWork = [&](const std::vector<bool>& trait) {
            return !view_.only || std::ranges::any_of(*view_.only, [&](NodeId id) {
                return !trait[id.index] && !model_[id].op->isConstant;
            });
        };
        hidesShapes_ =
            (view_.hidesShapeArithmetic || isOverview_) && hasOtherWork(outline_.traits.isShapeArithmetic);
        hidesQuantizers_ = view_.hidesQuantizers && hasOtherWork(outline_.traits.isQuantizer);
        for (const NodeId id : members_)
            isTucked_[id.index] = shouldTuck(id);
        for (const NodeId id : members_) {
            if (!isTucked(id))
                diagram_.boxOf[id.index] = boxFor(placement_.standInFor(id));
        }
        for (const NodeId id : members_) {
            if (!isTucked(id))
                addInputs(model_[id]);
        }
        addBoundary();
        hostTuckedNodes();
        if (isOverview_)
            stackBoundary(model_, diagram_);
        return std::move(diagram_);
    }

private:
    void chooseMembers() {
        std::vector<NodeId> ring = view_.only.value_or(model_[view_.graph].nodes);
        for (const NodeId id : ring)
            isMember_[id.index] = true;
        for (std::uint32_t distance = 0; view_.only && distance < view_.context && !ring.empty();
             ++distance) {
            std::vector<NodeId> next;
            for (const NodeId id : ring) {
                for (const std::span<const NodeId> neighbours :
                     {model_.producers[id.index], model_.consumers[id.index]}) {
                    for (const NodeId neighbour : neighbours) {
                        if (!isMember_[neighbour.index] && !model_[neighbour].op->isConstant) {
                            isMember_[neighbour.index] = true;
                            next.push_back(neighbour);
                        }
                    }
                }
            }
            ring = std::move(next);
        }
        for (const Graph& graph : model_.graphs)
            std::ranges::copy_if(graph.sorted, std::back_inserter(members_),
                                 [&](NodeId id) { return isMember_[id.index]; });
    }

    /// Whether the wire that leads to a node goes on past it.
    bool isInWire(NodeId id) const {
        const NodeTraits& traits = outline_.traits;
        if (isOverview_)
            return isMember_[id.index] && traits.isPassage(id);
        // A weight stays a row, also where its quantizers lie outside the part that is drawn.
        return hidesQuantizers_ && traits.isQuantizer[id.index] &&
               (isMember_[id.index] || !traits.isData(id));
    }

    bool isHidden(NodeId id) const {
        return id && view_.retouches && isMember_[id.index] && !placement_.of(id).closed &&
               view_.retouches->hidden.contains(placement_.standInFor(id));
    }

    bool isHiddenArithmetic(NodeId id) const {
        return id && hidesShapes_ && outline_.traits.isShapeArithmetic[id.index];
    }

    bool shouldTuck(NodeId id) const {
        const NodeTraits& traits = outline_.traits;
        if (isInWire(id) || !placement_.standInFor(id) || isHidden(id) || isHiddenArithmetic(id))
            return true;
        return traits.isInnerWeight[id.index] &&
               (isOverview_ || (model_[id].op->isConstant &&
                                std::ranges::any_of(model_.consumers[id.index], [&](NodeId consumer) {
                                    return isMember_[consumer.index];
                                })));
    }

    /// Whether a node is drawn inside its neighbours, if at all.
    bool isTucked(NodeId id) const { return isTucked_[id.index]; }

    const Value& originOf(ValueId id) const {
        while (model_[id].producer && isInWire(model_[id].producer))
            id = model_[model_[id].producer].inputs.front();
        return model_[id];
    }

    /// Calls `visit` with the origin of a value, or with each origin of what hidden nodes make it from.
    template <typename Visit>
    void forEachOrigin(ValueId value, const Visit& visit) const {
        const Value& direct = originOf(value);
        if (!isHidden(direct.producer)) {
            visit(direct);
            return;
        }
        std::set<ValueId> seen{direct.id};
        for (std::vector<NodeId> open{direct.producer}; !open.empty();) {
            const Node& hidden = model_[open.back()];
            open.pop_back();
            for (const ValueId input : hidden.inputs) {
                if (!input || !seen.insert(originOf(input).id).second)
                    continue;
                if (const Value& origin = originOf(input); isHidden(origin.producer))
                    open.push_back(origin.producer);
                else if (!isRow(origin))
                    visit(origin);
            }
        }
    }

    std::uint32_t frameFor(GroupId open) {
        if (!open)
            return noIndex;
        if (drawnAs_[open.index] == noIndex) {
            const std::uint32_t parent = frameFor(placement_[outline_[open].parent].framed);
            drawnAs_[open.index] = nextIndex(diagram_.frames);
            diagram_.frames.push_back({open, parent, placement_[open].last, placement_[open].runLength});
        }
        return drawnAs_[open.index];
    }

    std::uint32_t addBox(Box box) {
        diagram_.boxes.push_back(std::move(box));
        return nextIndex(diagram_.boxes) - 1;
    }

    std::uint32_t boxFor(NodeId id) {
        const Placement::Place& place = placement_.of(id);
        std::uint32_t& box = place.closed ? drawnAs_[place.closed.index] : diagram_.boxOf[id.index];
        if (box != noIndex)
            return box;
        const std::uint32_t frame = frameFor(place.framed);
        if (!place.closed)
            return box = addBox({.node = id, .operatorCount = 1, .frame = frame});
        const Placement::Place& run = placement_[place.closed];
        return box = addBox({.kind = Box::Kind::Group,
                             .group = place.closed,
                             .lastGroup = run.last,
                             .runLength = run.runLength,
                             .operatorCount = run.operatorCount,
                             .frame = frame});
    }

    void addEdge(std::uint32_t from, std::uint32_t to, ValueId value, const Value& origin, Use use) {
        std::uint32_t link = nextIndex(diagram_.links);
        if (isOverview_ || diagram_.boxes[to].kind == Box::Kind::Group)
            link = sharedLinks_.try_emplace({from, to}, link).first->second;
        if (link == diagram_.links.size())
            diagram_.links.push_back({from, to});
        const auto isEcho = [&](NodeId id) { return id && placement_.of(id).echo; };
        diagram_.edges.push_back({value, use.node, link, use.slot, origin.id,
                                  isEcho(use.node) || isEcho(origin.producer),
                                  origin.id != originOf(value).id});
    }

    std::uint32_t boundaryFrame(std::uint32_t neighbour) const {
        const Graph& graph = model_[view_.graph];
        const bool few = graph.inputs.size() + graph.outputs.size() <= fewBoundaryValues;
        return few || isOverview_ || neighbour == noIndex ? noIndex : diagram_.boxes[neighbour].frame;
    }

    /// The box that a value leaves, which for one from outside the view is made on first use.
    std::uint32_t sourceBox(const Value& value, std::uint32_t firstReader) {
        if (value.producer && isMember_[value.producer.index] && !isTucked(value.producer))
            return diagram_.boxOf[value.producer.index];
        std::uint32_t& box = inputBoxes_[value.id.index];
        // A mask that every match reads would tie them all into one wide row, so each gets a box for it.
        if (box == noIndex || (isOfMatches_ && model_.uses[value.id.index].size() >= readersOfSharedValue))
            box = addBox({.kind = Box::Kind::Input, .value = value.id, .frame = boundaryFrame(firstReader)});
        return box;
    }

    bool isRow(const Value& value) const {
        return value.producer && isMember_[value.producer.index]
                   ? isTucked(value.producer)
                   : value.isConstant || isHiddenArithmetic(value.producer);
    }

    void addInputs(const Node& node) {
        const std::uint32_t box = diagram_.boxOf[node.id.index];
        const bool hasOwnBox = diagram_.boxes[box].node == node.id;
        for (std::uint32_t slot = 0; slot < node.inputs.size(); ++slot) {
            if (!node.inputs[slot])
                continue;
            forEachOrigin(node.inputs[slot], [&](const Value& origin) {
                if (isRow(origin)) {
                    if (hasOwnBox)
                        diagram_.boxes[box].rows.push_back({origin.id, slot, {}});
                } else if (const std::uint32_t from = sourceBox(origin, box);
                           (from != box || hasOwnBox) &&
                           !placement_.areInDifferentTurns(origin.producer, node.id)) {
                    addEdge(from, box, node.inputs[slot], origin, {node.id, slot});
                }
            });
        }
        if (!hasOwnBox)
            return;
        for (const GraphId below : model_.graphsBelow(node.id))
            diagram_.boxes[box].rows.push_back({{}, 0, below});
    }

    void addOutput(const Value& value) {
        std::uint32_t box = noIndex;
        forEachOrigin(value.id, [&](const Value& origin) {
            const std::uint32_t from = sourceBox(origin, noIndex);
            if (box == noIndex)
                box = addBox({.kind = Box::Kind::Output, .value = value.id, .frame = boundaryFrame(from)});
            addEdge(from, box, value.id, origin, {});
        });
    }

    void addBoundary() {
        if (!view_.only) {
            for (const ValueId input : model_[view_.graph].inputs)
                sourceBox(model_[input], noIndex);
            for (const ValueId output : model_[view_.graph].outputs)
                addOutput(model_[output]);
            return;
        }
        const auto isOutside = [&](const Use& use) {
            return !isMember_[use.node.index] && !isHiddenArithmetic(use.node);
        };
        for (const NodeId id : members_) {
            for (const ValueId output : model_[id].outputs) {
                if (output && (!isRow(originOf(output)) || isHidden(id)) &&
                    (model_[output].isGraphOutput ||
                     std::ranges::any_of(model_.uses[output.index], isOutside)))
                    addOutput(model_[output]);
            }
        }
    }

    void hostTuckedNodes() {
        std::vector<std::uint32_t>& boxOf = diagram_.boxOf;
        const auto hostBeside = [&](NodeId id, std::span<const NodeId> neighbours) {
            if (boxOf[id.index] != noIndex)
                return;
            if (const GroupId closed = placement_.of(id).closed)
                boxOf[id.index] = drawnAs_[closed.index];
            for (const NodeId neighbour : neighbours) {
                if (boxOf[id.index] == noIndex)
                    boxOf[id.index] = boxOf[neighbour.index];
            }
        };
        for (const NodeId id : std::views::reverse(members_))
            hostBeside(id, model_.consumers[id.index]);
        // What is left leads to no box but an output's, or to none.
        for (const Diagram::Edge& edge : diagram_.edges) {
            if (const NodeId last = model_[edge.value].producer;
                !edge.consumer && last && isMember_[last.index] && boxOf[last.index] == noIndex)
                boxOf[last.index] = diagram_.links[edge.link].from;
        }
        for (const NodeId id : members_)
            hostBeside(id, model_.producers[id.index]);
        for (const NodeId id : std::views::reverse(members_))
            hostBeside(id, model_.consumers[id.index]);
        // In file order, the owner of a body comes before the body's nodes.
        std::vector<const Graph*> bodies;
        for (const Graph& graph : model_.graphs) {
            if (graph.owner)
                bodies.push_back(&graph);
        }
        std::ranges::sort(bodies, {}, &Graph::owner);
        for (const Graph* body : bodies) {
            for (const NodeId id : body->nodes) {
                if (!isMember_[id.index])
                    boxOf[id.index] = boxOf[body->owner.index];
            }
        }
    }

    const Model& model_;
    const Outline& outline_;
    const View& view_;
    Diagram diagram_;
    bool isOverview_;
    /// It shows some nodes with no regard to their groups.
    bool isOfMatches_;
    bool hidesShapes_ = false;
    bool hidesQuantizers_ = false;
    std::vector<bool> isMember_;
    std::vector<bool> isTucked_;
    /// Producers first.
    std::vector<NodeId> members_;
    Placement placement_;
    /// By group, once it is made: its box if it is closed, and its frame if it is open.
    std::vector<std::uint32_t> drawnAs_;
    std::vector<std::uint32_t> inputBoxes_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> sharedLinks_;
};

} // namespace

bool Diagram::hasOwnBox(NodeId node) const {
    const std::uint32_t box = boxOf[node.index];
    if (box == noIndex || boxes[box].node != node)
        return false;
    std::uint32_t frame = boxes[box].frame;
    while (frame != noIndex && frames[frame].runLength == 1)
        frame = frames[frame].parent;
    return frame == noIndex;
}

Diagram diagramOf(const Model& model, const Outline& outline, const View& view) {
    return DiagramBuilder(model, outline, view).build();
}

} // namespace opscope
