#include "core/diagram/diagram.h"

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
          isMember_(model.nodes.size()),
          places_(outline.groups.size()),
          inputBoxes_(model.values.size(), noIndex) {
        diagram_.boxOf.assign(model.nodes.size(), noIndex);
    }

    Diagram build() {
        chooseMembers();
        if (!view_.only)
            placeGroups();
        for (const NodeId id : members_) {
            if (!isTucked(id))
                addNode(model_[id]);
        }
        for (const NodeId id : members_) {
            if (!isTucked(id))
                addInputs(model_[id]);
        }
        addBoundary();
        hostTuckedNodes();
        return std::move(diagram_);
    }

private:
    /// Where the nodes of a group go.
    struct Place {
        /// The outermost closed group around it, or the first of that one's run.
        GroupId closed;
        /// The innermost open group around it.
        GroupId framed;
        /// Of this very group, once made.
        std::uint32_t box = noIndex;
        std::uint32_t frame = noIndex;
    };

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

    void placeGroups() {
        for (const Group& parent : outline_.groups) {
            const Place around = places_[parent.id.index];
            GroupId runStart;
            for (const GroupId id : parent.children) {
                Place& place = places_[id.index] = around;
                if (around.closed)
                    continue;
                const Fold fold = view_.folding[id];
                const bool joinsRun = view_.folding.stacksRuns && runStart && outline_[id].continuesRun;
                runStart = fold != Fold::Closed ? GroupId() : (joinsRun ? runStart : id);
                place.closed = runStart;
                if (fold == Fold::Open)
                    place.framed = id;
            }
        }
    }

    bool isHiddenShape(NodeId id) const {
        return view_.hidesShapeArithmetic && !view_.only && outline_.isShapeArithmetic[id.index];
    }

    /// Whether a node is drawn inside its consumers, if at all.
    bool isTucked(NodeId id) const {
        const Node& node = model_[id];
        if (!node.op->isConstant)
            return isHiddenShape(id);
        return std::ranges::any_of(model_.consumers[id.index],
                                   [&](NodeId consumer) { return isMember_[consumer.index]; }) &&
               std::ranges::none_of(node.outputs,
                                    [&](ValueId output) { return output && model_[output].isGraphOutput; });
    }

    std::uint32_t frameFor(GroupId open) {
        if (!open)
            return noIndex;
        if (places_[open.index].frame == noIndex) {
            const std::uint32_t parent = frameFor(places_[outline_[open].parent.index].framed);
            places_[open.index].frame = nextIndex(diagram_.frames);
            diagram_.frames.push_back({open, parent});
        }
        return places_[open.index].frame;
    }

    std::uint32_t addBox(Box box) {
        diagram_.boxes.push_back(std::move(box));
        return nextIndex(diagram_.boxes) - 1;
    }

    std::uint32_t addGroupBox(GroupId first, std::uint32_t frame) {
        Box box{.kind = Box::Kind::Group, .group = first, .runLength = 0, .frame = frame};
        const std::vector<GroupId>& siblings = outline_[outline_[first].parent].children;
        for (auto sibling = std::ranges::lower_bound(siblings, first);
             sibling != siblings.end() && places_[sibling->index].closed == first; ++sibling) {
            box.lastGroup = *sibling;
            box.operatorCount += outline_[*sibling].operatorCount;
            ++box.runLength;
        }
        return addBox(std::move(box));
    }

    void addNode(const Node& node) {
        const Place& place = places_[outline_.groupOf[node.id.index].index];
        const std::uint32_t frame = frameFor(place.framed);
        if (place.closed) {
            std::uint32_t& box = places_[place.closed.index].box;
            if (box == noIndex)
                box = addGroupBox(place.closed, frame);
            diagram_.boxOf[node.id.index] = box;
            return;
        }
        diagram_.boxOf[node.id.index] = addBox({.node = node.id, .operatorCount = 1, .frame = frame});
    }

    void addEdge(std::uint32_t from, std::uint32_t to, ValueId value, Use use) {
        std::uint32_t link = nextIndex(diagram_.links);
        if (diagram_.boxes[to].kind == Box::Kind::Group)
            link = sharedLinks_.try_emplace({from, to}, link).first->second;
        if (link == diagram_.links.size())
            diagram_.links.push_back({from, to});
        diagram_.edges.push_back({value, use.node, link, use.slot});
    }

    std::uint32_t boundaryFrame(std::uint32_t neighbour) const {
        const Graph& graph = model_[view_.graph];
        const bool few = graph.inputs.size() + graph.outputs.size() <= fewBoundaryValues;
        return few || neighbour == noIndex ? noIndex : diagram_.boxes[neighbour].frame;
    }

    /// The box that a value leaves, which for one from outside the view is made on first use.
    std::uint32_t sourceBox(const Value& value, std::uint32_t firstReader) {
        if (value.producer && isMember_[value.producer.index])
            return diagram_.boxOf[value.producer.index];
        std::uint32_t& box = inputBoxes_[value.id.index];
        // A mask that every match reads would tie them all into one wide row, so each gets a box for it.
        if (box == noIndex || (view_.only && model_.uses[value.id.index].size() >= readersOfSharedValue))
            box = addBox({.kind = Box::Kind::Input, .value = value.id, .frame = boundaryFrame(firstReader)});
        return box;
    }

    bool isRow(const Value& value) const {
        return value.producer && isMember_[value.producer.index] ? isTucked(value.producer)
                                                                 : value.isConstant;
    }

    void addInputs(const Node& node) {
        const std::uint32_t box = diagram_.boxOf[node.id.index];
        const bool hasOwnBox = diagram_.boxes[box].node == node.id;
        for (std::uint32_t slot = 0; slot < node.inputs.size(); ++slot) {
            if (!node.inputs[slot])
                continue;
            const Value& value = model_[node.inputs[slot]];
            if (isRow(value)) {
                if (hasOwnBox)
                    diagram_.boxes[box].rows.push_back({value.id, slot, {}});
            } else if (const std::uint32_t from = sourceBox(value, box); from != box || hasOwnBox) {
                addEdge(from, box, value.id, {node.id, slot});
            }
        }
        for (const GraphId below : hasOwnBox ? model_.graphsBelow(node.id) : std::vector<GraphId>())
            diagram_.boxes[box].rows.push_back({{}, 0, below});
    }

    void addOutput(const Value& value) {
        const std::uint32_t from = sourceBox(value, noIndex);
        addEdge(from, addBox({.kind = Box::Kind::Output, .value = value.id, .frame = boundaryFrame(from)}),
                value.id, {});
    }

    void addBoundary() {
        if (!view_.only) {
            for (const ValueId input : model_[view_.graph].inputs)
                sourceBox(model_[input], noIndex);
            for (const ValueId output : model_[view_.graph].outputs)
                addOutput(model_[output]);
            return;
        }
        const auto isOutside = [&](const Use& use) { return !isMember_[use.node.index]; };
        for (const NodeId id : members_) {
            for (const ValueId output : model_[id].outputs) {
                if (output && !isTucked(id) &&
                    (model_[output].isGraphOutput ||
                     std::ranges::any_of(model_.uses[output.index], isOutside)))
                    addOutput(model_[output]);
            }
        }
    }

    void hostTuckedNodes() {
        std::vector<std::uint32_t>& boxOf = diagram_.boxOf;
        for (const NodeId id : std::views::reverse(members_)) {
            for (const NodeId consumer : model_.consumers[id.index]) {
                if (boxOf[id.index] == noIndex)
                    boxOf[id.index] = boxOf[consumer.index];
            }
        }
        // In file order, the owner of a body comes before the body's nodes.
        for (const Node& node : model_.nodes) {
            const NodeId owner = model_[node.graph].owner;
            if (owner && !isMember_[node.id.index])
                boxOf[node.id.index] = boxOf[owner.index];
        }
    }

    const Model& model_;
    const Outline& outline_;
    const View& view_;
    Diagram diagram_;
    std::vector<bool> isMember_;
    /// Producers first.
    std::vector<NodeId> members_;
    std::vector<Place> places_;
    std::vector<std::uint32_t> inputBoxes_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> sharedLinks_;
};

} // namespace

Diagram diagramOf(const Model& model, const Outline& outline, const View& view) {
    return DiagramBuilder(model, outline, view).build();
}

} // namespace opscope
