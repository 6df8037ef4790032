#pragma once

#include "ui/document/graph_model.h"

#include <QItemSelectionModel>

namespace opscope {

/// The one selection of a document, which the canvas, the outline, the results and the inspector share.
class GraphSelection : public QItemSelectionModel {
    Q_OBJECT

public:
    explicit GraphSelection(GraphModel& graph);

    GraphModel& graph() const { return graph_; }
    /// The selected item that the inspector shows; empty if there is none.
    Item currentItem() const;
    std::vector<Item> selectedItems() const;
    /// For restore().
    std::vector<Item> itemsWithCurrentLast() const;

    /// With all those of selected groups, in file order.
    std::vector<NodeId> selectedNodes() const;
    bool hasNodes() const;

    /// The empty item clears the selection.
    void choose(const Item& item);
    /// For a context menu: makes it the current item, and the only one unless it is selected already.
    void pointAt(const Item& item);
    void toggle(const Item& item);
    void chooseAll(const std::vector<Item>& items, bool keepsOthers);
    /// Selects just these, and makes the last the current one.
    void restore(const std::vector<Item>& items);

signals:
    /// Also after a new model has emptied the selection, of which QItemSelectionModel says nothing.
    void changed();

private:
    GraphModel& graph_;
};

} // namespace opscope
