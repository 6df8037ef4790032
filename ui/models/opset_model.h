#pragma once

#include "ui/session/view_session.h"

#include <QAbstractTableModel>

namespace opscope {

/// The matched nodes, as a table that sorts itself: a proxy would make two strings for each comparison.
class OpsetModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { IdColumn, TypeColumn, RoleColumn, NameColumn, ColumnCount };

    OpsetModel(const MatchSession& match, const ViewSession& view);

    NodeId nodeAt(int row) const { return rows_[static_cast<std::size_t>(row)]; }
    /// -1 for a node that is not matched.
    int rowOf(NodeId node) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    void refill(std::shared_ptr<const Answer> answer);

    const ViewSession& view_;
    std::shared_ptr<const Answer> answer_;
    std::vector<NodeId> rows_;
    /// For a search, by node index.
    std::vector<int> visitNumbers_;
    int sortColumn_ = IdColumn;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

} // namespace opscope
