#pragma once

#include "core/analysis/fields.h"
#include "ui/document/view_session.h"

#include <QAbstractTableModel>

namespace opscope {

/// The matched nodes, as a table that sorts itself: a proxy would make two strings for each comparison.
class OpsetModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// The columns of fields stand between Role and the name, which comes last.
    enum Column : std::uint8_t { IdColumn, TypeColumn, RoleColumn, FirstFieldColumn };

    OpsetModel(const MatchSession& match, const ViewSession& view);

    NodeId nodeAt(int row) const { return rows_[static_cast<std::size_t>(row)]; }
    /// -1 for a node that is not matched.
    int rowOf(NodeId node) const;
    int nameColumn() const { return FirstFieldColumn + static_cast<int>(fields_.size()); }

    /// The fields of nodes that fit into a cell, and have no column anyway.
    static std::vector<const FieldInfo*> offeredFields();
    bool showsField(const FieldInfo& field) const { return std::ranges::count(fields_, &field) > 0; }
    void toggleField(const FieldInfo& field);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

    JobRunner& jobs() { return jobs_; }

private:
    /// Null for the other columns.
    const FieldInfo* fieldAt(int column) const;
    void refill(std::shared_ptr<const Answer> answer);
    void sortRows();
    void prepareFields();

    const ViewSession& view_;
    std::shared_ptr<const Answer> answer_;
    std::vector<NodeId> rows_;
    /// For a search, by node index.
    std::vector<int> visitNumbers_;
    std::vector<const FieldInfo*> fields_;
    /// The analyses that all of `fields_` can be read from.
    AnalysesPtr prepared_;
    int sortColumn_ = IdColumn;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
    JobRunner jobs_;
};

} // namespace opscope
