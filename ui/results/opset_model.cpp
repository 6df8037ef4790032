#include "ui/results/opset_model.h"

#include "core/report/field_cell.h"
#include "core/report/text_report.h"
#include "ui/render/strings.h"

#include <set>

namespace opscope {

OpsetModel::OpsetModel(const MatchSession& match, const ViewSession& view) : view_(view) {
    connect(&match, &MatchSession::answerChanged, this, [this, &match] {
        refill(match.answer());
        prepareFields();
    });
}

std::vector<const FieldInfo*> OpsetModel::offeredFields() {
    const std::set<std::string_view> usual{"id", "type", "name"};
    std::vector<const FieldInfo*> fields;
    for (const FieldInfo& field : fieldTable()) {
        if (field.owner == Sort::Node && field.synonymOf.empty() && !usual.contains(field.name) &&
            (field.sort == Sort::Number || field.sort == Sort::String || field.sort == Sort::Boolean))
            fields.push_back(&field);
    }
    return fields;
}

const FieldInfo* OpsetModel::fieldAt(int column) const {
    return column >= FirstFieldColumn && column < nameColumn()
               ? fields_[static_cast<std::size_t>(column - FirstFieldColumn)]
               : nullptr;
}

void OpsetModel::toggleField(const FieldInfo& field) {
    beginResetModel();
    if (std::erase(fields_, &field) == 0)
        fields_.push_back(&field);
    prepared_.reset();
    endResetModel();
    prepareFields();
}

void OpsetModel::prepareFields() {
    if (!answer_ || fields_.empty() || prepared_ == answer_->analyses()) {
        jobs_.cancel();
        return;
    }
    jobs_.start([this, analyses = answer_->analyses(), fields = fields_](const Job& job) {
        if (!std::ranges::all_of(fields, [&](const FieldInfo* field) {
                return prepareField(field->name, *analyses, job.control).has_value();
            }))
            return;
        job.post([this, analyses] {
            prepared_ = analyses;
            refill(answer_);
        });
    });
}

void OpsetModel::sortRows() {
    const auto sortBy = [&](const auto& key) {
        if (sortOrder_ == Qt::AscendingOrder)
            std::ranges::stable_sort(rows_, std::less<>(), key);
        else
            std::ranges::stable_sort(rows_, std::greater<>(), key);
    };
    const Model& model = answer_->model();
    if (const FieldInfo* field = fieldAt(sortColumn_)) {
        std::vector<FieldCell::SortKey> keys(model.nodes.size());
        for (const NodeId id : rows_)
            keys[id.index] = cellOf(*answer_->analyses(), *field, id).sortKey;
        sortBy([&](NodeId id) -> const FieldCell::SortKey& { return keys[id.index]; });
    } else if (sortColumn_ == TypeColumn) {
        sortBy([&](NodeId id) { return std::string_view(model[id].type()); });
    } else if (sortColumn_ == nameColumn()) {
        sortBy([&](NodeId id) { return std::string_view(model[id].name); });
    } else if (sortColumn_ == RoleColumn && answer_->walk() != nullptr) {
        sortBy([&](NodeId id) {
            const Roles roles = answer_->walk()->roles(id);
            return std::array<bool, 3>{!roles.start, roles.end, !roles.relay};
        });
    } else if (sortOrder_ == Qt::DescendingOrder) {
        std::ranges::reverse(rows_);
    }
}

void OpsetModel::refill(std::shared_ptr<const Answer> answer) {
    beginResetModel();
    answer_ = std::move(answer);
    rows_ = answer_ ? answer_->nodes() : std::vector<NodeId>();
    if (answer_)
        sortRows();
    else
        prepared_.reset();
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
    return parent.isValid() ? 0 : nameColumn() + 1;
}

QVariant OpsetModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Model& model = answer_->model();
    const Node& node = model[nodeAt(index.row())];
    const Roles roles = answer_->walk() != nullptr ? answer_->walk()->roles(node.id) : Roles();
    const FieldInfo* field = fieldAt(index.column());
    if (role == Qt::ToolTipRole)
        return plainToolTip(toQt(model.mention(node.id)));
    if (role == Qt::ForegroundRole && index.column() == RoleColumn && visitNumbers_.empty())
        return view_.theme().colorOf(inkOf(roles));
    if (role == Qt::ForegroundRole && index.column() == IdColumn)
        return view_.theme().mutedText;
    if (role == Qt::TextAlignmentRole && field != nullptr && field->sort == Sort::Number)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole)
        return {};
    if (field != nullptr)
        return prepared_ == answer_->analyses() ? toQt(cellOf(*prepared_, *field, node.id).text) : "…";
    switch (index.column()) {
    case IdColumn: return shown(model.idText(node.id));
    case TypeColumn: return shown(node.type());
    case RoleColumn:
        return visitNumbers_.empty() ? toQt(rolesText(roles)) : QString::number(visitNumbers_[node.id.index]);
    default: return shown(node.name);
    }
}

QVariant OpsetModel::headerData(int section, Qt::Orientation orientation, int role) const {
    const FieldInfo* field = fieldAt(section);
    if (orientation == Qt::Horizontal && role == Qt::ToolTipRole)
        return field != nullptr ? asSentence(field->help) : "Right-click for more columns.";
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    if (field != nullptr)
        return toQt(field->name);
    return section == nameColumn()
               ? "Name"
               : QStringList{"Id", "Type", visitNumbers_.empty() ? "Role" : "Visit"}.value(section);
}

} // namespace opscope
