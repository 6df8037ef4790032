#include "ui/models/opset_model.h"

#include "core/report/text_report.h"
#include "ui/models/graph_model.h"
#include "ui/render/strings.h"

#include <algorithm>

namespace opscope {

OpsetModel::OpsetModel(const MatchSession& match, const ViewSession& view) : view_(view) {
    connect(&match, &MatchSession::answerChanged, this, [this, &match] { refill(match.answer()); });
}

void OpsetModel::refill(std::shared_ptr<const Answer> answer) {
    beginResetModel();
    answer_ = std::move(answer);
    rows_ = answer_ ? answer_->nodes() : std::vector<NodeId>();
    const auto sortBy = [&](const auto& key) {
        if (sortOrder_ == Qt::AscendingOrder)
            std::ranges::stable_sort(rows_, std::less<>(), key);
        else
            std::ranges::stable_sort(rows_, std::greater<>(), key);
    };
    if (sortColumn_ == TypeColumn) {
        sortBy([&](NodeId id) { return std::string_view(answer_->model()[id].type()); });
    } else if (sortColumn_ == NameColumn) {
        sortBy([&](NodeId id) { return std::string_view(answer_->model()[id].name); });
    } else if (sortColumn_ == RoleColumn && answer_ && answer_->walk() != nullptr) {
        sortBy([&](NodeId id) {
            const Roles roles = answer_->walk()->roles(id);
            return std::array<bool, 3>{!roles.start, roles.end, !roles.relay};
        });
    } else if (sortOrder_ == Qt::DescendingOrder) {
        std::ranges::reverse(rows_);
    }
    visitNumbers_.clear();
    if (answer_ && answer_->cone() != nullptr) {
        visitNumbers_.resize(answer_->model().nodes.size());
        for (std::size_t place = 0; place < answer_->count(); ++place)
            visitNumbers_[answer_->nodes()[place].index] = static_cast<int>(place + 1);
    }
    endResetModel();
}

void OpsetModel::sort(int column, Qt::SortOrder order) {
    sortColumn_ = column;
    sortOrder_ = order;
    refill(answer_);
}

int OpsetModel::rowOf(NodeId node) const {
    const auto found = std::ranges::find(rows_, node);
    return found == rows_.end() ? -1 : static_cast<int>(found - rows_.begin());
}

int OpsetModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int OpsetModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant OpsetModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Model& model = answer_->model();
    const Node& node = model[nodeAt(index.row())];
    const Roles roles = answer_->walk() != nullptr ? answer_->walk()->roles(node.id) : Roles();
    if (role == Qt::ToolTipRole)
        return plainToolTip(toQt(model.mention(node.id)));
    if (role == Qt::ForegroundRole && index.column() == RoleColumn && visitNumbers_.empty())
        return view_.theme().colorOf(inkOf(roles));
    if (role == Qt::ForegroundRole && index.column() == IdColumn)
        return view_.theme().mutedText;
    if (role != Qt::DisplayRole)
        return {};
    switch (index.column()) {
    case IdColumn: return shown(model.idText(node.id));
    case TypeColumn: return shown(node.type());
    case RoleColumn:
        return visitNumbers_.empty() ? toQt(rolesText(roles)) : QString::number(visitNumbers_[node.id.index]);
    default: return shown(node.name);
    }
}

QVariant OpsetModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{"Id", "Type", visitNumbers_.empty() ? "Role" : "Visit", "Name"}.value(section);
}

} // namespace opscope
