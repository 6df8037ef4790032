#include "ui/results/matches_model.h"

#include "core/graph/display.h"
#include "ui/render/strings.h"
#include "ui/widgets/tables.h"

#include <QPixmap>
#include <algorithm>

namespace opscope {

MatchesModel::MatchesModel(const MatchSession& match, const ViewSession& view) : view_(view) {
    connect(&match, &MatchSession::answerChanged, this, [this, &match] { refill(match.answer()); });
}

void MatchesModel::refill(std::shared_ptr<const Answer> answer) {
    beginResetModel();
    answer_ = answer && answer->matches() != nullptr ? std::move(answer) : nullptr;
    firstRows_ = {0};
    for (std::size_t place = 0; answer_ && place < answer_->count(); ++place)
        firstRows_.push_back(firstRows_.back() +
                             std::max(static_cast<int>(answer_->matches()->list[place].cells.size()), 1));
    findSharedPaths();
    endResetModel();
}

void MatchesModel::findSharedPaths() {
    constexpr int rowsCompared = 200;
    sharedPaths_.clear();
    for (int column = 0; column < columnCount() && rowCount() > 0; ++column) {
        QString path = textAt(createIndex(0, column));
        for (int row = 0; row < rowCount(); row += rowCount() / rowsCompared + 1) {
            const QString other = textAt(createIndex(row, column));
            path.truncate(std::ranges::mismatch(path, other).in1 - path.begin());
        }
        sharedPaths_ << path.left(path.lastIndexOf('/') + 1);
    }
}

std::size_t MatchesModel::matchAt(int row) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(firstRows_, row) - firstRows_.begin()) - 1;
}

int MatchesModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : firstRows_.back();
}

int MatchesModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() || !answer_
               ? 0
               : firstLabelColumn() + static_cast<int>(answer_->matches()->labels.size());
}

QString MatchesModel::textAt(const QModelIndex& index) const {
    const Model& model = answer_->model();
    const Matches& matches = *answer_->matches();
    const std::size_t place = matchAt(index.row());
    const Match& match = matches.list[place];
    const auto cell = static_cast<std::size_t>(index.row() - firstRows_[place]);
    if (index.column() == 0)
        return cell == 0 ? QString::number(place + 1) : QString();
    if (index.column() < firstLabelColumn())
        return match.cells.empty() ? toQt(nodeLabel(model, match.root)) : QString::number(cell + 1);
    const auto label = static_cast<std::size_t>(index.column() - firstLabelColumn());
    if (answer_->kind() == QueryKind::Graph)
        return toQt(nodeLabel(model, match.nodes[label]));
    const ValueId value = matches.bound(match, matches.labels[label], cell);
    return value ? shown(model[value].name) : "–";
}

QVariant MatchesModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    if (role == Qt::ForegroundRole && index.column() == 0)
        return view_.theme().mutedText;
    if (role == Qt::ToolTipRole)
        return plainToolTip(textAt(index));
    if (role == WholeTextRole)
        return textAt(index);
    if (role != Qt::DisplayRole)
        return {};
    // What tells names apart comes right after the path that they share, or at their end.
    constexpr qsizetype longest = 25;
    QString text = textAt(index);
    if (text.size() > longest && text.startsWith(sharedPaths_[index.column()]))
        text.remove(0, sharedPaths_[index.column()].size());
    return text.size() > longest ? text.left(longest / 2) + "…" + text.right(longest / 2) : text;
}

QVariant MatchesModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    if (section < firstLabelColumn()) {
        const char* title = section == 0 ? "#" : (answer_->kind() == QueryKind::Repeat ? "Cell" : "Root");
        return role == Qt::DisplayRole ? QVariant(title) : QVariant();
    }
    const auto label = static_cast<std::size_t>(section - firstLabelColumn());
    if (role == Qt::DecorationRole) {
        QPixmap swatch(8, 8);
        swatch.fill(view_.theme().colorOf(paletteInk(label)));
        return swatch;
    }
    if (role != Qt::DisplayRole)
        return {};
    return (answer_->kind() == QueryKind::Graph ? "" : "$") + shown(answer_->matches()->labels[label]);
}

} // namespace opscope
