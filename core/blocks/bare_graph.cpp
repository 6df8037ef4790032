#include "core/blocks/bare_graph.h"

#include "core/blocks/digest.h"
#include "core/graph/operator_classes.h"
#include "core/graph/shape_arithmetic.h"

#include <algorithm>

namespace opscope {

/// A graph's operators in the order of the file.
struct BareGraphMaker::Draft {
    using Link = BareGraph::Link;

    struct Entry {
        NodeId node;
        std::uint32_t label = 0;
        std::uint32_t depth = 0;
        BareGraph::Role role = BareGraph::Role::Other;
        bool isWeight = false;
        bool isRead = false;
        std::uint8_t dataReaders = 0;
        /// Hashes of all that lies upstream, and of all that lies downstream.
        std::uint64_t past = 0;
        std::uint64_t future = 0;
    };

    std::vector<Entry> entries;
    BareGraph::Links inputs;

    std::span<Link> inputsOf(std::uint32_t entry) {
        return {inputs.all.data() + inputs.starts[entry], inputs.all.data() + inputs.starts[entry + 1]};
    }

    void lookDownstream() {
        constexpr std::uint8_t mostCounted = 4;
        for (std::uint32_t entry = nextIndex(entries); entry-- > 0;) {
            const std::uint64_t digest = folded(entries[entry].past, entries[entry].future);
            for (const Link& link : inputs[entry]) {
                Entry& source = entries[link.other];
                source.future += folded(digest, link.slot);
                source.isRead = true;
                if (entries[entry].role != BareGraph::Role::Auxiliary && source.dataReaders < mostCounted)
                    ++source.dataReaders;
            }
        }
    }

    /// The deepest goes first, so that a branch is numbered just before the node that needs it.
    auto urgency(std::uint32_t entry, std::uint32_t slot) const {
        return std::tuple(~entries[entry].depth, slot, entries[entry].past, entries[entry].future);
    }

    /// The order in which a depth-first search from the sinks finishes the entries.
    std::vector<std::uint32_t> structuralOrder() {
        std::vector<std::uint32_t> sinks;
        for (std::uint32_t entry = 0; entry < entries.size(); ++entry) {
            std::ranges::sort(inputsOf(entry), {},
                              [&](const Link& link) { return urgency(link.other, link.slot); });
            if (!entries[entry].isRead)
                sinks.push_back(entry);
        }
        std::ranges::sort(sinks, {}, [&](std::uint32_t sink) { return urgency(sink, 0); });
        std::vector<std::uint32_t> order;
        order.reserve(entries.size());
        std::vector<bool> isSeen(entries.size());
        std::vector<std::pair<std::uint32_t, std::uint32_t>> stack;
        for (const std::uint32_t sink : sinks) {
            stack.emplace_back(sink, inputs.starts[sink]);
            while (!stack.empty()) {
                auto& [entry, next] = stack.back();
                if (next == inputs.starts[entry + 1]) {
                    order.push_back(entry);
                    stack.pop_back();
                } else if (const std::uint32_t source = inputs.all[next++].other; !isSeen[source]) {
                    isSeen[source] = true;
                    stack.emplace_back(source, inputs.starts[source]);
                }
            }
        }
        return order;
    }
};

namespace {

BareGraph::Role roleOfOperator(const Operator& op) {
    constexpr auto conversions =
        std::to_array<std::string_view>({"Cast", "Flatten", "Identity", "Reshape", "Squeeze", "Unsqueeze"});
    if (op.isOnnx() && std::ranges::find(conversions, op.type) != conversions.end())
        return BareGraph::Role::Conversion;
    return op.isComputing ? BareGraph::Role::Computing : BareGraph::Role::Other;
}

BareGraph::Links reversedLinks(const BareGraph::Links& inputs) {
    BareGraph::Links readers{std::vector<std::uint32_t>(inputs.starts.size()),
                             std::vector<BareGraph::Link>(inputs.all.size())};
    for (const BareGraph::Link& link : inputs.all)
        ++readers.starts[link.other];
    std::partial_sum(readers.starts.begin(), readers.starts.end(), readers.starts.begin());
    for (Vertex reader = nextIndex(inputs.starts) - 1; reader-- > 0;) {
        for (const BareGraph::Link& link : inputs[reader])
            readers.all[--readers.starts[link.other]] = {reader, link.slot, link.output};
    }
    return readers;
}

/// Auxiliary inputs are passed over, as exporters share them between some layers and not others. How
/// often an input is read is what tells a decoder's two attentions apart.
void colourVertex(BareGraph& graph, Vertex vertex, std::uint64_t labelDigest) {
    std::array<std::uint64_t, BareGraph::colourCount> sums{};
    for (const BareGraph::Link& link : graph.inputs[vertex]) {
        if (graph.isData(vertex) && !graph.isData(link.other))
            continue;
        const std::uint64_t edge = std::uint64_t{link.slot} << 8U | graph[link.other].dataReaders;
        for (std::size_t radius = 1; radius < sums.size(); ++radius)
            sums[radius] += folded(graph[link.other].colours[radius - 1], edge);
    }
    for (std::size_t radius = 0; radius < sums.size(); ++radius)
        graph.vertices[vertex].colours[radius] =
            static_cast<std::uint32_t>(folded(labelDigest, sums[radius]));
}

} // namespace

BareGraphMaker::BareGraphMaker(const Model& model)
    : model_(model),
      labels_(model),
      isShapeArithmetic_(findShapeArithmetic(model)),
      makers_(model.values.size(), noIndex) {
    for (const auto& op : model.operators) {
        commutes_.push_back(isCommutative(*op));
        roles_.push_back(roleOfOperator(*op));
    }
}

BareGraphMaker::Draft BareGraphMaker::read(const Graph& graph) {
    Draft draft;
    draft.entries.reserve(graph.nodes.size());
    draft.inputs.all.reserve(2 * graph.nodes.size());
    draft.inputs.starts.push_back(0);
    for (const NodeId id : graph.sorted) {
        const Node& node = model_[id];
        if (node.op->isConstant)
            continue;
        Draft::Entry entry{.node = id, .label = labels_.of(node), .isWeight = !node.inputs.empty()};
        entry.past = labels_.digest(entry.label);
        bool followsCycle = false;
        for (std::uint32_t slot = 0; slot < node.inputs.size(); ++slot) {
            if (!node.inputs[slot])
                continue;
            const Value& value = model_[node.inputs[slot]];
            const BareGraph::Link link{makers_[value.id.index], commutes_[node.op->index] ? 0 : slot,
                                       value.outputIndex};
            if (link.other == noIndex) {
                followsCycle = followsCycle || (value.producer && !model_[value.producer].op->isConstant);
                entry.isWeight = entry.isWeight && value.isConstant;
                continue;
            }
            const Draft::Entry& source = draft.entries[link.other];
            entry.isWeight = entry.isWeight && source.isWeight;
            entry.depth = std::max(entry.depth, source.depth + 1);
            entry.past += folded(folded(source.past, link.slot), link.output);
            draft.inputs.all.push_back(link);
        }
        if (followsCycle) {
            draft.inputs.all.resize(draft.inputs.starts.back());
            continue;
        }
        const bool isAuxiliary = entry.isWeight || isShapeArithmetic_[id.index];
        entry.role = isAuxiliary ? BareGraph::Role::Auxiliary : roles_[node.op->index];
        for (const ValueId output : node.outputs) {
            if (output && model_[output].producer == id)
                makers_[output.index] = nextIndex(draft.entries);
        }
        draft.entries.push_back(entry);
        draft.inputs.starts.push_back(nextIndex(draft.inputs.all));
    }
    for (std::size_t place = 0; place < graph.outputs.size(); ++place) {
        const ValueId output = graph.outputs[place];
        if (output && model_[output].graph == graph.id && makers_[output.index] != noIndex)
            draft.entries[makers_[output.index]].future += place + 1;
    }
    return draft;
}

BareGraph BareGraphMaker::make(const Graph& graph) {
    Draft draft = read(graph);
    draft.lookDownstream();
    std::vector<Vertex> vertexOf(draft.entries.size());
    BareGraph bare;
    bare.vertices.reserve(draft.entries.size());
    bare.inputs.all.reserve(draft.inputs.all.size());
    bare.inputs.starts.reserve(draft.inputs.starts.size());
    bare.inputs.starts.push_back(0);
    for (const std::uint32_t place : draft.structuralOrder()) {
        const Draft::Entry& entry = draft.entries[place];
        vertexOf[place] = bare.size();
        bare.vertices.push_back({entry.node, entry.label, entry.depth, entry.role, entry.dataReaders});
        for (const BareGraph::Link& link : draft.inputs[place])
            bare.inputs.all.push_back({vertexOf[link.other], link.slot, link.output});
        std::ranges::sort(
            bare.inputs.all.begin() + bare.inputs.starts.back(), bare.inputs.all.end(), {},
            [](const BareGraph::Link& link) { return std::tuple(link.slot, link.other, link.output); });
        bare.inputs.starts.push_back(nextIndex(bare.inputs.all));
        colourVertex(bare, vertexOf[place], labels_.digest(entry.label));
    }
    bare.readers = reversedLinks(bare.inputs);
    return bare;
}

} // namespace opscope
