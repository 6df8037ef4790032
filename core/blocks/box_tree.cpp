#include "core/blocks/box_tree.h"

#include <algorithm>

namespace opscope {

/// A depth-first search from new boxes, over units: the vertices and boxes that lie beside them. A box is
/// the unit whose number is its own plus the number of vertices.
class BoxTree::CycleSearch {
public:
    CycleSearch(BoxTree& tree, std::uint32_t firstBox, Vertex horizon)
        : tree_(tree),
          horizon_(horizon),
          firstUnit_(tree.graph_.size() + firstBox),
          entered_(2 * ++tree.searches_) {
        tree.visits_.resize(tree.graph_.size() + tree.boxes_.size());
    }

    void searchFrom(std::uint32_t column) {
        const std::uint32_t parent = boxAt(firstUnit_ + column).parent;
        visit(firstUnit_ + column);
        while (!stack_.empty()) {
            const Vertex reader = nextReader(stack_.back());
            tree_.effort_.spend(1);
            if (reader == noIndex)
                finish();
            else if (const std::uint32_t unit = unitOf(reader, parent); unit != noIndex && reader <= horizon_)
                visit(unit);
        }
    }

    /// Columns, at least one if there is a cycle.
    std::vector<std::uint32_t> blamed;

private:
    struct Frame {
        std::uint32_t unit = 0;
        std::uint32_t next = 0;
        /// The last new box on the way here.
        std::uint32_t column = 0;
    };

    const Box& boxAt(std::uint32_t unit) const { return tree_.boxes_[unit - tree_.graph_.size()]; }

    Vertex nextReader(Frame& frame) const {
        if (frame.unit < tree_.graph_.size()) {
            const auto readers = tree_.graph_.readers[frame.unit];
            return frame.next < readers.size() ? readers[frame.next++].other : noIndex;
        }
        const std::vector<Vertex>& exits = boxAt(frame.unit).exits;
        return frame.next < exits.size() ? exits[frame.next++] : noIndex;
    }

    /// None outside `parent`, since no path comes back into a box.
    std::uint32_t unitOf(Vertex vertex, std::uint32_t parent) const {
        std::uint32_t unit = vertex;
        for (std::uint32_t box = tree_.boxOf_[vertex]; box != parent; box = tree_.boxes_[box].parent) {
            if (box == 0)
                return noIndex;
            unit = tree_.graph_.size() + box;
        }
        return unit;
    }

    void visit(std::uint32_t unit) {
        if (tree_.visits_[unit] == entered_) {
            blamed.push_back(stack_.back().column);
        } else if (tree_.visits_[unit] < entered_) {
            tree_.visits_[unit] = entered_;
            stack_.push_back({unit, 0, unit >= firstUnit_ ? unit - firstUnit_ : stack_.back().column});
        }
    }

    void finish() {
        tree_.visits_[stack_.back().unit] = entered_ + 1;
        stack_.pop_back();
    }

    BoxTree& tree_;
    Vertex horizon_;
    std::uint32_t firstUnit_;
    /// The mark of a unit on the stack. A finished one has the next number.
    std::uint32_t entered_;
    std::vector<Frame> stack_;
};

BoxTree::BoxTree(const BareGraph& graph, Effort& effort)
    : graph_(graph), effort_(effort), boxes_{{.isOpen = true}}, boxOf_(graph.size()), placeOf_(graph.size()) {
    std::iota(placeOf_.begin(), placeOf_.end(), 0);
}

Vertex BoxTree::horizonOf(Vertex last) const {
    const auto after = stretches_.upper_bound(last);
    return after == stretches_.begin() ? last : std::max(last, std::prev(after)->second);
}

void BoxTree::addStretch(Vertex first, Vertex last) {
    const Vertex end = horizonOf(last);
    auto overlapping = stretches_.upper_bound(first);
    if (overlapping != stretches_.begin() && std::prev(overlapping)->second >= first)
        first = (--overlapping)->first;
    stretches_.erase(overlapping, stretches_.upper_bound(last));
    stretches_.emplace(first, end);
}

void BoxTree::makeBoxes(const Alignment& alignment) {
    for (std::uint32_t column = 0; column < alignment.columns; ++column) {
        const std::vector<Vertex> members = alignment.column(column);
        Box box{.parent = boxOf_[members.front()], .repeat = nextIndex(repeats_)};
        box.isOpen = column == alignment.columns / 2;
        for (const Vertex member : members)
            boxOf_[member] = boxCount();
        for (const Vertex member : members) {
            for (const BareGraph::Link& link : graph_.readers[member]) {
                if (boxOf_[link.other] != boxCount())
                    box.exits.push_back(link.other);
            }
        }
        boxes_.push_back(std::move(box));
    }
}

std::vector<std::uint32_t> BoxTree::add(const Alignment& alignment) {
    const std::uint32_t firstBox = boxCount();
    makeBoxes(alignment);
    const auto [first, last] = std::ranges::minmax(alignment.cells);
    CycleSearch search(*this, firstBox, horizonOf(last));
    for (std::uint32_t column = alignment.columns; column-- > 0;)
        search.searchFrom(column);
    if (!search.blamed.empty()) {
        for (const Vertex vertex : alignment.cells)
            boxOf_[vertex] = boxes_[boxOf_[vertex]].parent;
        boxes_.resize(firstBox);
        std::ranges::sort(search.blamed);
        search.blamed.erase(std::unique(search.blamed.begin(), search.blamed.end()), search.blamed.end());
        return search.blamed;
    }
    addStretch(first, last);
    std::vector<std::uint32_t> rows(alignment.rows());
    std::iota(rows.begin(), rows.end(), 0);
    std::ranges::sort(rows, {}, [&](std::uint32_t row) { return alignment.at(row, alignment.columns / 2); });
    std::vector<Placed>& instances = repeats_.emplace_back();
    for (std::uint32_t column = 0; column < alignment.columns; ++column) {
        Placed& instance = instances.emplace_back();
        instance.outerRepeat = boxes_[boxes_[firstBox + column].parent].repeat;
        instance.members.reserve(rows.size());
        for (const std::uint32_t row : rows) {
            const std::uint32_t place = nextIndex(instance.members);
            instance.members.push_back(std::exchange(placeOf_[alignment.at(row, column)], place));
        }
    }
    return {};
}

BoxTree::Instances BoxTree::spelledOut(const std::vector<Placed>& repeat,
                                       const std::vector<Instances>& outer) {
    Instances instances;
    for (const Placed& placed : repeat) {
        if (placed.outerRepeat == noIndex) {
            instances.push_back(placed.members);
            continue;
        }
        for (const std::vector<Vertex>& host : outer[placed.outerRepeat]) {
            for (std::uint32_t& member : instances.emplace_back(placed.members))
                member = host[member];
        }
    }
    return instances;
}

/// By the order of the vertices, but for an instance that another one reads. `owners` holds noIndex for
/// each vertex, before and after.
std::vector<std::uint32_t> BoxTree::upstreamFirst(const Instances& instances,
                                                  std::vector<std::uint32_t>& owners) const {
    std::vector<std::pair<Vertex, std::uint32_t>> ranked;
    for (std::uint32_t place = 0; place < instances.size(); ++place) {
        ranked.emplace_back(instances[place][instances[place].size() / 2], place);
        for (const Vertex member : instances[place])
            owners[member] = place;
    }
    std::ranges::sort(ranked, std::greater());
    std::vector<std::uint32_t> stack(ranked.size());
    std::ranges::transform(ranked, stack.begin(), [](const auto& entry) { return entry.second; });
    std::vector<std::uint32_t> order;
    std::vector<bool> isEntered(instances.size());
    while (!stack.empty()) {
        const std::uint32_t place = stack.back();
        if (isEntered[place]) {
            stack.pop_back();
            if (owners[instances[place].front()] == noIndex)
                continue;
            order.push_back(place);
            for (const Vertex member : instances[place])
                owners[member] = noIndex;
            continue;
        }
        isEntered[place] = true;
        for (const Vertex member : instances[place]) {
            for (const BareGraph::Link& link : graph_.inputs[member]) {
                if (owners[link.other] != noIndex && !isEntered[owners[link.other]])
                    stack.push_back(owners[link.other]);
            }
        }
    }
    return order;
}

std::vector<Repeat> BoxTree::repeats() const {
    std::vector<Instances> spelled;
    // A block that consists of copies of another is not the shortest period.
    std::vector<bool> isMultiple(repeats_.size());
    for (const std::vector<Placed>& repeat : repeats_) {
        spelled.push_back(spelledOut(repeat, spelled));
        std::map<std::uint32_t, std::size_t> filled;
        for (const Placed& placed : repeat) {
            const std::uint32_t outer = placed.outerRepeat;
            if (outer == noIndex)
                continue;
            filled[outer] += placed.members.size();
            if (filled[outer] == spelled[outer].front().size())
                isMultiple[outer] = true;
        }
    }
    std::vector<Repeat> repeats;
    std::vector<std::uint32_t> owners(graph_.size(), noIndex);
    for (std::size_t place = 0; place < spelled.size(); ++place) {
        if (isMultiple[place])
            continue;
        Repeat& repeat = repeats.emplace_back();
        for (const std::uint32_t instance : upstreamFirst(spelled[place], owners)) {
            const std::vector<Vertex>& members = spelled[place][instance];
            std::vector<NodeId>& nodes = repeat.instances.emplace_back(members.size());
            std::ranges::transform(members, nodes.begin(),
                                   [&](Vertex member) { return graph_[member].node; });
        }
    }
    return repeats;
}

} // namespace opscope
