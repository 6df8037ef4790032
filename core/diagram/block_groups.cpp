#include "core/diagram/block_groups.h"

#include "core/diagram/twins.h"

#include <algorithm>
#include <numeric>

namespace opscope {
namespace {

/// Blocks within blocks stop here.
constexpr std::uint32_t deepestBlock = 16;

class BlockGrouper {
public:
    BlockGrouper(const Model& model, Outline& outline)
        : model_(model),
          outline_(outline),
          traits_(outline.traits),
          firstBlock_(outline.groups.size()),
          stamps_(model.nodes.size()),
          readings_(model.nodes.size()),
          reaches_(model.nodes.size()) {
        std::uint32_t start = 0;
        for (const Graph& graph : model.graphs)
            graphStarts_.push_back(std::exchange(start, start + nextIndex(graph.nodes)));
    }

    /// The block's own nodes and what only they read. Weights that others read too stay outside.
    std::vector<NodeId> contentOf(const Block& block) {
        const auto isOwn = [&](NodeId id) { return !traits_.isConstantDerived[id.index]; };
        std::vector<NodeId> nodes = block.nodes;
        if (std::ranges::any_of(nodes, isOwn))
            std::erase_if(nodes, std::not_fn(isOwn));
        stamp(nodes);
        std::vector<NodeId> touched;
        for (std::size_t next = 0; next < nodes.size(); ++next) {
            for (const NodeId producer : model_.producers[nodes[next].index]) {
                if (isStamped(producer) || traits_.isData(producer))
                    continue;
                touched.push_back(producer);
                if (++readings_[producer.index] == model_.consumers[producer.index].size() &&
                    !givesGraphOutput(producer))
                    stamps_[nodes.emplace_back(producer).index] = stamp_;
            }
        }
        for (const NodeId id : touched)
            readings_[id.index] = 0;
        return nodes;
    }

    /// The larger blocks must come first.
    void add(const Block& block, std::vector<NodeId> nodes) {
        const GroupId holder = blockOf(nodes.front());
        const auto isInHolder = [&](NodeId id) {
            return blockOf(id) == holder && model_[id].graph == model_[nodes.front()].graph;
        };
        if (!std::ranges::all_of(nodes, isInHolder) ||
            (holder && (contentIn(holder).size() == nodes.size() || nestingOf(holder) >= deepestBlock)) ||
            wouldMakeCycle(nodes, holder))
            return;
        const bool isRepeat = block.role == BlockRole::Repetition;
        Group group{.kind = isRepeat ? Group::Kind::Repeat : Group::Kind::Block,
                    .name = block.title,
                    .term = block.term,
                    .role = block.role,
                    .isMainRepeat = isRepeat};
        std::ranges::copy_if(block.nodes, std::back_inserter(group.lineup),
                             [&](NodeId id) { return isRepeat && traits_.isData(id); });
        const GroupId id = outline_.add(holder ? holder : outline_.homeOf(nodes), std::move(group));
        const auto [first, last] = spanOf(nodes);
        for (std::uint32_t place = first; place < last; ++place)
            reaches_[place] = std::max(reaches_[place], last);
        for (const NodeId node : nodes)
            outline_.groupOf[node.index] = id;
        contents_.push_back(std::move(nodes));
    }

private:
    void stamp(std::span<const NodeId> nodes) {
        ++stamp_;
        for (const NodeId id : nodes)
            stamps_[id.index] = stamp_;
    }
    bool isStamped(NodeId id) const { return stamps_[id.index] == stamp_; }

    bool givesGraphOutput(NodeId id) const {
        return std::ranges::any_of(model_[id].outputs,
                                   [&](ValueId output) { return output && model_[output].isGraphOutput; });
    }

    bool isBlock(GroupId id) const { return id && id.index >= firstBlock_; }
    GroupId blockOf(NodeId id) const {
        return isBlock(outline_.groupOf[id.index]) ? outline_.groupOf[id.index] : GroupId();
    }
    const std::vector<NodeId>& contentIn(GroupId block) const { return contents_[block.index - firstBlock_]; }

    std::uint32_t nestingOf(GroupId block) const {
        return isBlock(block) ? 1 + nestingOf(outline_[block].parent) : 0;
    }

    /// In one order for all graphs, with producers first.
    std::uint32_t placeOf(NodeId id) const {
        return graphStarts_[model_[id].graph.index] + traits_.order[id.index];
    }

    /// Its first and last place at which a way from elsewhere may come in.
    std::pair<std::uint32_t, std::uint32_t> spanOf(std::span<const NodeId> nodes) const {
        std::pair<std::uint32_t, std::uint32_t> span{noIndex, 0};
        for (const NodeId id : nodes) {
            if (!traits_.isConstantDerived[id.index])
                span.first = std::min(span.first, placeOf(id));
            span.second = std::max(span.second, placeOf(id));
        }
        return span;
    }

    /// Whether a way leads out of the nodes and back in, if the blocks beside them are boxes too.
    bool wouldMakeCycle(std::span<const NodeId> nodes, GroupId holder) {
        if (nodes.size() == 1)
            return false;
        // Only a box can lead back to an earlier place, so no way returns from beyond those that overlap.
        std::uint32_t horizon = spanOf(nodes).second;
        while (reaches_[horizon] > horizon)
            horizon = reaches_[horizon];
        stamp(nodes);
        const std::uint32_t inside = stamp_++;
        std::vector<NodeId> reached(nodes.begin(), nodes.end());
        for (std::size_t next = 0; next < reached.size(); ++next) {
            for (const NodeId consumer : model_.consumers[reached[next].index]) {
                if (stamps_[consumer.index] == inside && next >= nodes.size())
                    return true;
                if (stamps_[consumer.index] >= inside || placeOf(consumer) > horizon)
                    continue;
                GroupId box = blockOf(consumer);
                while (box && box != holder && isBlock(outline_[box].parent) &&
                       outline_[box].parent != holder)
                    box = outline_[box].parent;
                for (const NodeId id : box&& box != holder ? contentIn(box) : std::span(&consumer, 1))
                    stamps_[reached.emplace_back(id).index] = stamp_;
            }
        }
        return false;
    }

    const Model& model_;
    Outline& outline_;
    const NodeTraits& traits_;
    std::size_t firstBlock_;
    /// By block.
    std::vector<std::vector<NodeId>> contents_;
    std::vector<std::uint32_t> graphStarts_;
    /// By node index.
    std::vector<std::uint32_t> stamps_;
    std::vector<std::uint32_t> readings_;
    std::uint32_t stamp_ = 0;
    /// By place: the last place of the blocks that span it.
    std::vector<std::uint32_t> reaches_;
};

/// Twins have the same operators, but a constant may make a known block of them in only one.
void breakRunsThatDiffer(Outline& outline) {
    const auto termAt = [&](NodeId id) { return outline[outline.groupOf[id.index]].term; };
    for (Group& group : outline.groups) {
        if (group.previous &&
            !std::ranges::equal(group.lineup, outline[group.previous].lineup, {}, termAt, termAt))
            group.previous = {};
    }
}

} // namespace

Outline withBlocks(const Model& model, Outline outline, std::span<const Block> blocks,
                   const Control& control) {
    BlockGrouper grouper(model, outline);
    std::vector<std::vector<NodeId>> contents;
    for (const Block& block : blocks)
        contents.push_back(grouper.contentOf(block));
    std::vector<std::size_t> bySize(blocks.size());
    std::iota(bySize.begin(), bySize.end(), 0);
    std::ranges::stable_sort(bySize, std::greater<>(),
                             [&](std::size_t place) { return contents[place].size(); });
    for (const std::size_t place : bySize) {
        if (!contents[place].empty() && !control.stopped())
            grouper.add(blocks[place], std::move(contents[place]));
    }
    outline.settle(model);
    if (std::ranges::count(blocks, BlockRole::Repetition, &Block::role) > 0)
        markTwins(model, outline);
    breakRunsThatDiffer(outline);
    return outline;
}

} // namespace opscope
