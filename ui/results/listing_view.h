#pragma once

#include "ui/results/listing_model.h"

#include <QWidget>

class QLabel;
class QTableView;

namespace opscope {

/// The table of one page of Results. It makes its listing in the background, and keeps the user's columns and
/// order.
class ListingView : public QWidget {
    Q_OBJECT

public:
    ListingView(Document& document, ResultKind kind);

    /// Of the current answer, or else null. The rows of the last answer stay up until the next are ready.
    std::shared_ptr<const Listing> listing() const;
    /// Its columns and order are filled in here.
    void list(ListingRequest request);
    void clear();

    /// Rows of the listing's table, in the order on screen.
    std::vector<std::size_t> selectedRows() const;
    /// The row with the cursor if it is selected, else the first that is. There must be one.
    std::size_t leadingRow() const;
    /// This is no choice of the user's, and sends no signal.
    void selectWhere(const std::function<bool(std::size_t row)>& isWanted);

    /// Beneath the header, unless a point is given.
    void chooseColumns(std::optional<QPoint> onScreen = {});

signals:
    void listed();
    /// By the user.
    void rowsChosen();
    void menuRequested(const QPoint& onScreen);

private:
    void offerMenus();
    void relist();
    void showListing(std::shared_ptr<const Listing> listing);
    void fitColumns();
    void sortBy(int column, Qt::SortOrder order);
    void toggleColumn(const FieldColumn& column);

    Document& document_;
    ListingModel model_;
    QTableView* table_;
    QLabel* tally_;
    ListingRequest request_;
    bool isMirroring_ = false;
    JobRunner jobs_;
};

} // namespace opscope
