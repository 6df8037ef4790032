#include "ui/transform/rows_model.h"

#include "ui/render/strings.h"

#include <QHeaderView>
#include <QTreeView>

namespace opscope {

void RowsModel::setRows(std::vector<Row> rows) {
    if (!rows.empty() && rows.size() == rows_.size()) {
        rows_ = std::move(rows);
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
        return;
    }
    beginResetModel();
    rows_ = std::move(rows);
    endResetModel();
}

QTreeView* RowsModel::makeView(const char* name, int wideColumn) {
    auto* view = new QTreeView;
    view->setObjectName(name);
    view->setAccessibleName(headings_.join(", "));
    view->setModel(this);
    view->setRootIsDecorated(false);
    view->setUniformRowHeights(true);
    view->setAllColumnsShowFocus(true);
    view->setTextElideMode(Qt::ElideMiddle);
    view->setIconSize({10, 10});
    view->setEditTriggers(QAbstractItemView::EditKeyPressed | QAbstractItemView::AnyKeyPressed);
    QHeaderView& header = *view->header();
    header.setStretchLastSection(false);
    header.setSectionsMovable(false);
    header.setResizeContentsPrecision(100);
    header.setMaximumSectionSize(1000);
    header.setSectionResizeMode(QHeaderView::ResizeToContents);
    header.setSectionResizeMode(wideColumn, QHeaderView::Stretch);
    return view;
}

int RowsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int RowsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(headings_.size());
}

QVariant RowsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Row& shown = row(index.row());
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole: return shown.cells[index.column()];
    case Qt::ToolTipRole: return plainToolTip(shown.cells.join('\n').left(2000));
    case Qt::DecorationRole: return index.column() == 0 && shown.swatch.isValid() ? shown.swatch : QVariant();
    case Qt::ForegroundRole:
        return index.column() == columnCount() - 1 && shown.tint.isValid() ? shown.tint : QVariant();
    case Qt::CheckStateRole:
        return index.column() == 0 && shown.isTicked ? QVariant(*shown.isTicked ? Qt::Checked : Qt::Unchecked)
                                                     : QVariant();
    default: return {};
    }
}

QVariant RowsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? headings_.value(section) : QVariant();
}

Qt::ItemFlags RowsModel::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index) | (isEditable(index) ? Qt::ItemIsEditable : Qt::NoItemFlags) |
           (data(index, Qt::CheckStateRole).isValid() ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
}

bool RowsModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role == Qt::CheckStateRole && data(index, role).isValid()) {
        rows_[static_cast<std::size_t>(index.row())].isTicked = value.toInt() == Qt::Checked;
        emit dataChanged(index, index);
        emit ticked(index.row(), value.toInt() == Qt::Checked);
        return true;
    }
    if (role != Qt::EditRole || !isEditable(index) || value == data(index, role))
        return false;
    rows_[static_cast<std::size_t>(index.row())].cells[index.column()] = value.toString();
    emit dataChanged(index, index);
    emit edited(index.row(), index.column(), value.toString());
    return true;
}

bool RowsModel::isEditable(const QModelIndex& index) const {
    return index.isValid() && index.column() > 0 && row(index.row()).isEditable;
}

} // namespace opscope
