#pragma once

#include "ui/document/match_session.h"

#include <QAbstractTableModel>

namespace opscope {

/// One page of a walk's paths. Qt counts rows in an int, and a walk may have 10^300 paths.
class PathsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { NumberColumn, LengthColumn, RouteColumn, ColumnCount };
    static constexpr std::size_t pageSize = 100;

    explicit PathsModel(MatchSession& match);

    /// Numbers count from 0 here, and from 1 on screen.
    const BigCount& firstNumber() const { return first_; }
    /// -1 if there is no current path on this page.
    int currentRow() const;
    /// Makes a path the current one, turning to its page. A number past the last is taken for the last.
    void goTo(const BigCount& number);
    /// To the next or previous path, around the ends.
    void step(bool forward);
    void turnPage(bool forward);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void loadPage(const BigCount& first, const std::optional<BigCount>& thenGoTo);
    void setPage(const BigCount& first, std::vector<Path> paths);

    MatchSession& match_;
    std::shared_ptr<const PathIndex> index_;
    /// Of `index_`.
    std::shared_ptr<const Answer> answer_;
    BigCount first_;
    std::vector<Path> paths_;
    JobRunner jobs_;
};

} // namespace opscope
