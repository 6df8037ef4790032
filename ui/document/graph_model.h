#pragma once

#include "ui/render/revision.h"

#include <QAbstractItemModel>

namespace opscope {

/// The open model as a tree. The top level has a row for each graph, with its groups and nodes beneath, and a
/// last row with all values beneath it.
class GraphModel : public QAbstractItemModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { NameColumn, DetailColumn, ColumnCount };

    void reset(RevisionPtr revision);

    /// Null until a model is open.
    const RevisionPtr& revision() const { return revision_; }
    Item itemAt(const QModelIndex& index) const;
    QModelIndex indexOf(const Item& item) const;
    int valuesRow() const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QModelIndex makeIndex(int row, int column, const Item& item) const;
    QString textOf(const Item& item, int column) const;

    RevisionPtr revision_;
    /// By group: its groups and nodes, in the order of the file, but constants last.
    Adjacency<Item> children_;
    std::vector<int> rowOfGroup_;
    std::vector<int> rowOfNode_;
};

} // namespace opscope
