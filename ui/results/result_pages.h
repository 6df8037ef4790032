#pragma once

#include "core/report/table_report.h"
#include "ui/results/listing_view.h"

namespace opscope {

/// The tables of matches, operators and paths. They follow the answer, the current match and the selection,
/// and a choice of rows leads to the canvas.
class ResultPages : public QObject {
    Q_OBJECT

public:
    /// Some rows, ready to be written on any thread.
    struct Rows {
        std::function<Result<std::string>(TableFormat, const Control&)> write;
        /// "12 rows", "the first 10,000 of 65,536 paths"
        QString description;
    };

    /// The views need a parent.
    explicit ResultPages(Document& document);

    ListingView& operator[](ResultKind kind) const { return *views_[static_cast<std::size_t>(kind)]; }
    const Gathering& gathering() const { return gathering_; }
    PathPager& pager() { return pager_; }
    const Narrowing& narrowing() const { return narrowing_; }
    void narrow(const Narrowing& narrowing);

    /// To the next or previous match or path that is listed, around the ends.
    void step(bool forward);
    /// Counting from 0, whether it is listed or not.
    void goTo(const BigCount& number);

    /// Those that are selected, or else all that pass the filter. The page must have a listing.
    Rows rowsToTakeAway(ResultKind kind) const;

signals:
    /// Also by a new answer, which may not have the role or the group.
    void narrowingChanged();

private:
    void followAnswer();
    void relist();
    ListingView& steppedView() const;
    void pickRow(const Listing& listing, std::size_t row);
    void takeChoice(ResultKind kind);
    void selectOnCanvas(const Listing& listing, std::span<const std::size_t> rows, std::size_t leading);
    void showChosenNumbers();
    void showSelection();

    MatchSession& match_;
    ViewSession& view_;
    GraphSelection& selection_;
    Gathering gathering_;
    PathPager pager_{match_};
    std::array<ListingView*, 3> views_;
    Narrowing narrowing_;
    /// The matches or paths whose rows are selected.
    std::vector<BigCount> chosenNumbers_;
    /// The page whose rows are being handed on, and which must not hear of it again.
    std::optional<ResultKind> choosing_;
    /// The canvas's selection was made by rows of matches or paths, and ends with theirs.
    bool selectionIsOfRows_ = false;
};

} // namespace opscope
