#pragma once

#include "core/measure/totals.h"
#include "ui/render/revision.h"

#include <QAbstractItemModel>

namespace opscope {

/// The open model as a tree. The top level has a row for each graph, with its groups and nodes beneath, and a
/// last row with all values beneath it, and after them the blocks of the view.
class GraphModel : public QAbstractItemModel {
    Q_OBJECT

public:
    /// The costs have a column for each Measure.
    enum Column : std::uint8_t {
        NameColumn,
        DetailColumn,
        FirstCostColumn,
        ColumnCount = FirstCostColumn + allMeasures.size()
    };

    /// By group index and by node index.
    struct CostTable {
        std::vector<Totals> ofGroups;
        std::vector<Totals> ofNodes;
    };

    /// The columns of costs are empty until setCosts().
    void reset(RevisionPtr revision);
    /// The view's. The groups that it adds to the revision's replace those of the last.
    void setOutline(const OutlinePtr& outline);
    void setCosts(std::shared_ptr<const CostTable> costs);

    /// Null until a model is open.
    const RevisionPtr& revision() const { return revision_; }
    const OutlinePtr& outline() const { return outline_; }
    /// The outline that says what a group holds: a block may have taken nodes from a module in the view's.
    const Outline& outlineOf(GroupId group) const { return isBlock(group) ? *outline_ : revision_->outline; }
    Item itemAt(const QModelIndex& index) const;
    QModelIndex indexOf(const Item& item) const;
    int valuesRow() const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    /// Within each group. A column below zero restores the order of the file.
    void sort(int column, Qt::SortOrder order) override;

signals:
    /// In place of dataChanged(), which would have to name each group.
    void costsChanged();

private:
    bool isBlock(GroupId group) const { return !revision_->outline.has(group); }
    /// Beneath the last row. It may be that of a block that is not there.
    int rowOfBlock(GroupId block) const;
    QModelIndex makeIndex(int row, int column, const Item& item) const;
    QString textOf(const Item& item, int column) const;
    /// Null if it has none, or they are not known yet.
    const Amount* costOf(const Item& item, int column) const;
    void arrangeRows();
    void sortRows(std::vector<std::pair<std::uint32_t, Item>>& entries) const;

    RevisionPtr revision_;
    OutlinePtr outline_;
    std::shared_ptr<const CostTable> costs_;
    int sortColumn_ = -1;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
    /// By group: its groups and nodes, sorted, or else in the order of the file with constants last.
    Adjacency<Item> children_;
    std::vector<int> rowOfGroup_;
    std::vector<int> rowOfNode_;
};

} // namespace opscope
