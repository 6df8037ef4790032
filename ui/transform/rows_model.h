#pragma once

#include "ui/render/revision.h"

#include <QAbstractTableModel>
#include <QColor>

class QTreeView;

namespace opscope {

/// A table of plain text, whose rows may stand for things in the graph.
class RowsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    struct Row {
        QStringList cells;
        std::vector<Item> items;
        /// Shown as a swatch before the first cell.
        QColor swatch;
        /// The colour of the last cell.
        QColor tint;
        /// Of all cells but the first.
        bool isEditable = false;
        /// With it, the first cell has a box to tick.
        std::optional<bool> isTicked;
    };

    RowsModel(QStringList headings, QObject* parent)
        : QAbstractTableModel(parent), headings_(std::move(headings)) {}

    const Row& row(int place) const { return rows_[static_cast<std::size_t>(place)]; }
    /// With as many rows as before, the selection and the scroll position stay.
    void setRows(std::vector<Row> rows);

    /// A flat view of it, in which one column takes the room that the others leave.
    QTreeView* makeView(const char* name, int wideColumn);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void edited(int row, int column, const QString& text);
    void ticked(int row, bool isTicked);

private:
    bool isEditable(const QModelIndex& index) const;

    QStringList headings_;
    std::vector<Row> rows_;
};

} // namespace opscope
