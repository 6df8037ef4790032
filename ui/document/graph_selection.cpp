#include "ui/document/graph_selection.h"
#include <set>

namespace opscope {

GraphSelection::GraphSelection(GraphModel& graph) : QItemSelectionModel(&graph, nullptr), graph_(graph) {
    connect(this, &QItemSelectionModel::selectionChanged, this, &GraphSelection::changed);
    connect(this, &QItemSelectionModel::currentChanged, this, &GraphSelection::changed);
    connect(&graph, &QAbstractItemModel::modelReset, this, [this] {
        reset();
        emit changed();
    });
}

Item GraphSelection::currentItem() const {
    if (isSelected(currentIndex()))
        return graph_.itemAt(currentIndex());
    return hasSelection() ? selectedItems().back() : Item();
}

std::vector<Item> GraphSelection::selectedItems() const {
    std::vector<Item> items;
    for (const QItemSelectionRange& range : selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row)
            items.push_back(graph_.itemAt(graph_.index(row, 0, range.parent())));
    }
    return items;
}

std::vector<Item> GraphSelection::itemsWithCurrentLast() const {
    std::vector<Item> items = selectedItems();
    std::ranges::stable_partition(items,
                                  [current = currentItem()](const Item& item) { return item != current; });
    return items;
}

std::vector<NodeId> GraphSelection::selectedNodes() const {
    std::set<NodeId> nodes;
    for (const Item& item : selectedItems()) {
        if (const auto* node = std::get_if<NodeId>(&item)) {
            nodes.insert(*node);
        } else if (const auto* group = std::get_if<GroupId>(&item)) {
            const std::vector<NodeId> inside = graph_.outlineOf(*group).nodesIn(*group);
            nodes.insert(inside.begin(), inside.end());
        }
    }
    return {nodes.begin(), nodes.end()};
}

void GraphSelection::chooseAll(const std::vector<Item>& items, bool keepsOthers) {
    std::vector<std::pair<QModelIndex, int>> rows;
    for (const Item& item : items) {
        const QModelIndex index = graph_.indexOf(item);
        if (index.isValid())
            rows.emplace_back(index.parent(), index.row());
    }
    // Qt takes the square of the number of ranges to change a selection, so neighbours share one.
    std::ranges::sort(rows, [](const auto& one, const auto& other) {
        return one.first == other.first ? one.second < other.second : one.first < other.first;
    });
    QItemSelection ranges;
    for (std::size_t first = 0, last = 0; first < rows.size(); first = ++last) {
        const QModelIndex& parent = rows[first].first;
        while (last + 1 < rows.size() && rows[last + 1] == std::pair(parent, rows[last].second + 1))
            ++last;
        ranges.select(graph_.index(rows[first].second, 0, parent),
                      graph_.index(rows[last].second, GraphModel::ColumnCount - 1, parent));
    }
    select(ranges, keepsOthers ? Select : ClearAndSelect);
}

void GraphSelection::restore(const std::vector<Item>& items) {
    chooseAll(items, false);
    setCurrentIndex(items.empty() ? QModelIndex() : graph_.indexOf(items.back()), NoUpdate);
}

bool GraphSelection::hasNodes() const {
    return std::ranges::any_of(selectedItems(), [](const Item& item) {
        return std::holds_alternative<NodeId>(item) || std::holds_alternative<GroupId>(item);
    });
}

void GraphSelection::choose(const Item& item) {
    if (std::holds_alternative<std::monostate>(item))
        clear();
    else
        setCurrentIndex(graph_.indexOf(item), ClearAndSelect | Rows);
}

void GraphSelection::pointAt(const Item& item) {
    if (const QModelIndex index = graph_.indexOf(item); index.isValid())
        setCurrentIndex(index, isSelected(index) ? NoUpdate : ClearAndSelect | Rows);
}

void GraphSelection::toggle(const Item& item) {
    setCurrentIndex(graph_.indexOf(item), Toggle | Rows);
}

} // namespace opscope
