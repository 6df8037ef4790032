#pragma once

#include "ui/results/listing.h"

#include <QAbstractTableModel>

namespace opscope {

/// The last digits of a long number.
QString briefNumber(std::string_view digits);

/// A listing, for a table view.
class ListingModel : public QAbstractTableModel {
    Q_OBJECT

public:
    explicit ListingModel(const ViewSession& view) : view_(view) {}

    /// May be null.
    const std::shared_ptr<const Listing>& listing() const { return listing_; }
    void show(std::shared_ptr<const Listing> listing);
    /// How one of a column's texts is shown.
    QString displayed(int column, const std::string& text) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    const ResultTable::Heading& headingAt(int column) const;
    QVariant alignmentOf(int column) const;
    QVariant colourAt(std::size_t row, const ResultTable::Heading& heading) const;

    const ViewSession& view_;
    std::shared_ptr<const Listing> listing_;
};

} // namespace opscope
