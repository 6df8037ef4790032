#pragma once

#include "ui/document/view_session.h"

#include <QAbstractTableModel>

namespace opscope {

/// The matches of a `find`, `repeat` or `graph` with what their labels are bound to. A chain has a row for
/// each cell.
class MatchesModel : public QAbstractTableModel {
    Q_OBJECT

public:
    MatchesModel(const MatchSession& match, const ViewSession& view);

    std::size_t matchAt(int row) const;
    int firstRowOf(std::size_t match) const { return firstRows_[match]; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void refill(std::shared_ptr<const Answer> answer);
    /// The number, and the root or the cell, come before the labels.
    int firstLabelColumn() const { return answer_->kind() == QueryKind::Graph ? 1 : 2; }
    void findSharedPaths();
    QString textAt(const QModelIndex& index) const;

    const ViewSession& view_;
    /// Null unless it has matches.
    std::shared_ptr<const Answer> answer_;
    /// By match, and one more.
    std::vector<int> firstRows_{0};
    /// By column.
    QStringList sharedPaths_;
};

} // namespace opscope
