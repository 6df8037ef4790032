#include "ui/document/graph_model.h"

#include "core/graph/display.h"
#include "ui/render/strings.h"

namespace opscope {
namespace {

/// An index's id is its item's number, then two bits for the kind. The row of values has the empty item.
constexpr unsigned kindBits = 2;

Measure measureIn(int column) {
    return allMeasures.at(static_cast<std::size_t>(column - GraphModel::FirstCostColumn));
}

/// A module of one node has no group, so its name stays in front of the node's.
QString withinGroup(const Revision& revision, NodeId id) {
    const Node& node = (*revision.model)[id];
    const QStringList parts = toQt(nodeLabel(*revision.model, id)).split('/', Qt::SkipEmptyParts);
    const QString group = shown(revision.outline[revision.outline.groupOf[id.index]].name).section('/', -1);
    const bool hasOwnModule = parts.size() > 1 && parts[parts.size() - 2] != group && !node.op->isConstant;
    return parts.mid(parts.size() - (hasOwnModule ? 2 : 1)).join('/');
}

} // namespace

void GraphModel::reset(RevisionPtr revision) {
    beginResetModel();
    revision_ = std::move(revision);
    outline_ = revision_->architecture.modules;
    costs_.reset();
    arrangeRows();
    endResetModel();
}

int GraphModel::rowOfBlock(GroupId block) const {
    return static_cast<int>(revision_->model->values.size() + block.index - revision_->outline.groups.size());
}

void GraphModel::setOutline(const OutlinePtr& outline) {
    if (outline == outline_)
        return;
    const QModelIndex parent = makeIndex(valuesRow(), 0, {});
    const int first = rowOfBlock(GroupId(revision_->outline.groups.size()));
    if (const int last = rowCount(parent) - 1; last >= first) {
        beginRemoveRows(parent, first, last);
        outline_ = revision_->architecture.modules;
        endRemoveRows();
    }
    if (const int last = rowOfBlock(GroupId(outline->groups.size())) - 1; last >= first) {
        beginInsertRows(parent, first, last);
        outline_ = outline;
        endInsertRows();
    }
}

void GraphModel::setCosts(std::shared_ptr<const CostTable> costs) {
    costs_ = std::move(costs);
    if (sortColumn_ >= FirstCostColumn)
        sort(sortColumn_, sortOrder_);
    emit costsChanged();
}

void GraphModel::sort(int column, Qt::SortOrder order) {
    sortColumn_ = column;
    sortOrder_ = order;
    if (!revision_)
        return;
    emit layoutAboutToBeChanged({}, VerticalSortHint);
    arrangeRows();
    for (const QModelIndex& before : persistentIndexList()) {
        if (const Item item = itemAt(before); item != Item())
            changePersistentIndex(before, makeIndex(indexOf(item).row(), before.column(), item));
    }
    emit layoutChanged({}, VerticalSortHint);
}

void GraphModel::arrangeRows() {
    const Outline& outline = revision_->outline;
    std::vector<std::pair<std::uint32_t, Item>> entries;
    std::vector<bool> isListed(outline.groups.size());
    std::vector<NodeId> nodes;
    std::ranges::transform(revision_->model->nodes, std::back_inserter(nodes), &Node::id);
    std::ranges::stable_partition(nodes, [&](NodeId id) { return !(*revision_->model)[id].op->isConstant; });
    for (const NodeId node : nodes) {
        GroupId group = outline.groupOf[node.index];
        entries.emplace_back(group.index, node);
        for (; outline[group].parent && !isListed[group.index]; group = outline[group].parent) {
            isListed[group.index] = true;
            entries.emplace_back(outline[group].parent.index, group);
        }
    }
    if (sortColumn_ >= 0)
        sortRows(entries);
    children_ = {outline.groups.size(), entries};

    rowOfGroup_.resize(outline.groups.size());
    rowOfNode_.resize(outline.groupOf.size());
    for (const Graph& graph : revision_->model->graphs)
        rowOfGroup_[graph.id.index] = static_cast<int>(graph.id.index);
    std::vector<int> sizes(outline.groups.size());
    for (const auto& [parent, item] : entries) {
        const auto* node = std::get_if<NodeId>(&item);
        (node != nullptr ? rowOfNode_[node->index] : rowOfGroup_[std::get<GroupId>(item).index]) =
            sizes[parent]++;
    }
}

void GraphModel::sortRows(std::vector<std::pair<std::uint32_t, Item>>& entries) const {
    struct Keyed {
        double amount;
        std::string text;
        std::pair<std::uint32_t, Item> entry;
    };
    std::vector<Keyed> keyed;
    for (const auto& entry : entries) {
        if (const Amount* cost = costOf(entry.second, sortColumn_))
            keyed.push_back({cost->magnitude(), {}, entry});
        else
            keyed.push_back({0, naturalSortKey(textOf(entry.second, sortColumn_).toStdString()), entry});
    }
    std::ranges::stable_sort(keyed, [&](const Keyed& left, const Keyed& right) {
        const auto order = std::tie(left.amount, left.text) <=> std::tie(right.amount, right.text);
        return sortOrder_ == Qt::AscendingOrder ? std::is_lt(order) : std::is_gt(order);
    });
    std::ranges::transform(keyed, entries.begin(), &Keyed::entry);
}

const Amount* GraphModel::costOf(const Item& item, int column) const {
    const auto* node = std::get_if<NodeId>(&item);
    const auto* group = std::get_if<GroupId>(&item);
    if (!costs_ || column < FirstCostColumn || (node == nullptr && (group == nullptr || isBlock(*group))))
        return nullptr;
    return &(node != nullptr ? costs_->ofNodes[node->index]
                             : costs_->ofGroups[group->index])[measureIn(column)];
}

Item GraphModel::itemAt(const QModelIndex& index) const {
    const std::size_t number = index.internalId() >> kindBits;
    const std::array<Item, 4> choices{std::monostate(), NodeId(number), ValueId(number), GroupId(number)};
    return index.isValid() ? choices[index.internalId() & ((1U << kindBits) - 1)] : Item();
}

QModelIndex GraphModel::makeIndex(int row, int column, const Item& item) const {
    const auto numberOf = []<typename T>(T id) -> quintptr {
        if constexpr (std::is_same_v<T, std::monostate>)
            return 0;
        else
            return id.index;
    };
    return createIndex(row, column, std::visit(numberOf, item) << kindBits | item.index());
}

QModelIndex GraphModel::indexOf(const Item& item) const {
    if (const auto* node = std::get_if<NodeId>(&item))
        return makeIndex(rowOfNode_[node->index], 0, item);
    if (const auto* group = std::get_if<GroupId>(&item); group != nullptr && outline_->has(*group))
        return makeIndex(isBlock(*group) ? rowOfBlock(*group) : rowOfGroup_[group->index], 0, item);
    if (const auto* value = std::get_if<ValueId>(&item))
        return makeIndex(static_cast<int>(value->index), 0, item);
    return {};
}

int GraphModel::valuesRow() const {
    return revision_ ? static_cast<int>(revision_->model->graphs.size()) : -1;
}

QModelIndex GraphModel::index(int row, int column, const QModelIndex& parent) const {
    if (!hasIndex(row, column, parent))
        return {};
    const auto place = static_cast<std::size_t>(row);
    if (!parent.isValid())
        return makeIndex(row, column, row == valuesRow() ? Item() : GroupId(place));
    const Item above = itemAt(parent);
    if (const auto* group = std::get_if<GroupId>(&above))
        return makeIndex(row, column, children_[group->index][place]);
    const std::size_t values = revision_->model->values.size();
    return makeIndex(row, column,
                     place < values ? Item(ValueId(place))
                                    : GroupId(revision_->outline.groups.size() + place - values));
}

QModelIndex GraphModel::parent(const QModelIndex& child) const {
    const Item item = itemAt(child);
    if (const auto* node = std::get_if<NodeId>(&item))
        return indexOf(revision_->outline.groupOf[node->index]);
    if (const auto* group = std::get_if<GroupId>(&item); group != nullptr && !isBlock(*group))
        return revision_->outline[*group].parent ? indexOf(revision_->outline[*group].parent) : QModelIndex();
    return item != Item() ? makeIndex(valuesRow(), 0, {}) : QModelIndex();
}

int GraphModel::rowCount(const QModelIndex& parent) const {
    if (!parent.isValid())
        return valuesRow() + 1;
    const Item item = itemAt(parent);
    if (parent.column() > 0 || std::holds_alternative<NodeId>(item) || std::holds_alternative<ValueId>(item))
        return 0;
    const auto* group = std::get_if<GroupId>(&item);
    if (group == nullptr)
        return rowOfBlock(GroupId(outline_->groups.size()));
    return isBlock(*group) ? 0 : static_cast<int>(children_[group->index].size());
}

int GraphModel::columnCount(const QModelIndex& /*parent*/) const {
    return ColumnCount;
}

QString GraphModel::textOf(const Item& item, int column) const {
    const Model& model = *revision_->model;
    if (column >= FirstCostColumn) {
        const Amount* cost = costOf(item, column);
        return cost == nullptr || cost->isNothing() ? QString()
                                                    : toQt(amountText(*cost, unitOf(measureIn(column))));
    }
    const bool isName = column == NameColumn;
    if (const auto* node = std::get_if<NodeId>(&item))
        return isName ? withinGroup(*revision_, *node) : shown(model[*node].type());
    if (const auto* value = std::get_if<ValueId>(&item))
        return isName ? shown(model[*value].name) : toQt(typeText(model[*value].type));
    if (const auto* id = std::get_if<GroupId>(&item)) {
        const Group& group = outlineOf(*id)[*id];
        if (isName)
            return group.parent ? shown(group.name) : toQt(graphLabel(model, group.graph));
        return toQt(counted(group.operatorCount, "op")) +
               (group.twinCount > 1 ? QString(", %1 alike").arg(group.twinCount) : "");
    }
    return isName ? "Values" : QString::number(model.values.size());
}

QVariant GraphModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Item item = itemAt(index);
    if (role == Qt::TextAlignmentRole && index.column() >= FirstCostColumn)
        return (Qt::AlignRight | Qt::AlignVCenter).toInt();
    if (const Amount* cost = costOf(item, index.column()); role == Qt::ToolTipRole && cost != nullptr)
        return plainToolTip(toQt(titleOf(measureIn(index.column()))) + ": " + toQt(exactText(*cost)));
    if (role == Qt::ToolTipRole) {
        const auto* node = std::get_if<NodeId>(&item);
        return plainToolTip(node != nullptr ? toQt(nodeLabel(*revision_->model, *node))
                                            : textOf(item, NameColumn));
    }
    if (role == Qt::DisplayRole)
        return textOf(item, index.column());
    return {};
}

QVariant GraphModel::headerData(int section, Qt::Orientation orientation, int role) const {
    constexpr std::array headings{"Name", "Type", "Params", "Bytes", "MACs", "Peak"};
    static_assert(headings.size() == ColumnCount);
    if (orientation != Qt::Horizontal || section < 0 || section >= ColumnCount)
        return {};
    const bool isCost = section >= FirstCostColumn;
    if (role == Qt::TextAlignmentRole)
        return ((isCost ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter).toInt();
    if (role == Qt::InitialSortOrderRole)
        return isCost ? Qt::DescendingOrder : Qt::AscendingOrder;
    if (role == Qt::ToolTipRole && isCost)
        return toQt(titleOf(measureIn(section)));
    // The sign of the order is drawn at the right end, over whatever stands there.
    const QString roomForSign = isCost && section == sortColumn_ ? "    " : "";
    return role == Qt::DisplayRole ? headings.at(static_cast<std::size_t>(section)) + roomForSign
                                   : QVariant();
}

} // namespace opscope
