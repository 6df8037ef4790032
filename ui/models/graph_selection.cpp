#include "ui/models/graph_selection.h"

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

void GraphSelection::choose(const Item& item) {
    if (std::holds_alternative<std::monostate>(item))
        clear();
    else
        setCurrentIndex(graph_.indexOf(item), ClearAndSelect | Rows);
}

void GraphSelection::toggle(const Item& item) {
    setCurrentIndex(graph_.indexOf(item), Toggle | Rows);
}

} // namespace opscope
