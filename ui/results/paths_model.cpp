#include "ui/results/paths_model.h"

#include "core/report/text_report.h"
#include "ui/render/strings.h"
#include "ui/widgets/tables.h"

namespace opscope {

PathsModel::PathsModel(MatchSession& match) : match_(match) {
    connect(&match, &MatchSession::detailsChanged, this, [this] {
        if (index_ == match_.pathIndex())
            return;
        jobs_.cancel();
        setPage(0, {});
        index_ = match_.pathIndex();
        answer_ = match_.answer();
        if (index_)
            loadPage(0, std::nullopt);
    });
}

void PathsModel::loadPage(const BigCount& first, const std::optional<BigCount>& thenGoTo) {
    jobs_.start([this, index = index_, first, thenGoTo](const Job& job) {
        job.post([this, first, thenGoTo,
                  paths = index->paths(first, pageSize, job.control).value_or(std::vector<Path>())] {
            setPage(first, paths);
            if (thenGoTo)
                goTo(*thenGoTo);
        });
    });
}

void PathsModel::setPage(const BigCount& first, std::vector<Path> paths) {
    beginResetModel();
    first_ = first;
    paths_ = std::move(paths);
    endResetModel();
}

int PathsModel::currentRow() const {
    const std::optional<Pick>& path = match_.pick();
    if (!path || path->number < first_ || path->number >= first_ + paths_.size())
        return -1;
    return static_cast<int>((path->number - first_).atMost(pageSize));
}

void PathsModel::goTo(const BigCount& number) {
    if (!index_ || index_->count() == 0)
        return;
    const BigCount wanted = std::min(number, index_->count() - 1);
    const std::uint64_t row = wanted % pageSize;
    if (wanted - row != first_ || paths_.empty()) {
        loadPage(wanted - row, wanted);
        return;
    }
    jobs_.cancel();
    match_.setPick(Pick{wanted, paths_[row]});
}

void PathsModel::step(bool forward) {
    if (!index_)
        return;
    const std::optional<Pick>& path = match_.pick();
    if (forward)
        goTo(path && path->number + 1 < index_->count() ? path->number + 1 : 0);
    else
        goTo((path && path->number > 0 ? path->number : index_->count()) - 1);
}

void PathsModel::turnPage(bool forward) {
    if (index_ && (forward ? first_ + pageSize < index_->count() : first_ > 0))
        loadPage(forward ? first_ + pageSize : first_ - pageSize, std::nullopt);
}

int PathsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(paths_.size());
}

int PathsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant PathsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole && role != WholeTextRole))
        return {};
    const auto row = static_cast<std::size_t>(index.row());
    QString text;
    if (index.column() == NumberColumn)
        text = toQt((first_ + (row + 1)).digits());
    else if (index.column() == LengthColumn)
        text = QString::number(paths_[row].size());
    else
        text = toQt(pathText(answer_->model(), paths_[row]));
    if (role != Qt::DisplayRole)
        return role == WholeTextRole ? text : plainToolTip(text);
    constexpr qsizetype mostDigits = 6;
    return index.column() == NumberColumn && text.size() > mostDigits ? "…" + text.right(mostDigits - 1)
                                                                      : text;
}

QVariant PathsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{"#", "Nodes", "Path"}.value(section);
}

} // namespace opscope
