#include "ui/document/graph_model.h"

#include "core/graph/display.h"
#include "ui/render/strings.h"

namespace opscope {
namespace {

/// An index's id is its item's number, then two bits for the kind. The row of values has the empty item.
constexpr unsigned kindBits = 2;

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
    const Outline& outline = revision_->outline;
    rowOfGroup_.assign(outline.groups.size(), -1);
    rowOfNode_.assign(outline.groupOf.size(), 0);
    for (const Graph& graph : revision_->model->graphs)
        rowOfGroup_[graph.id.index] = static_cast<int>(graph.id.index);

    std::vector<int> sizes(outline.groups.size());
    std::vector<std::pair<std::uint32_t, Item>> entries;
    std::vector<NodeId> nodes;
    std::ranges::transform(revision_->model->nodes, std::back_inserter(nodes), &Node::id);
    std::ranges::stable_partition(nodes, [&](NodeId id) { return !(*revision_->model)[id].op->isConstant; });
    for (const NodeId node : nodes) {
        GroupId group = outline.groupOf[node.index];
        rowOfNode_[node.index] = sizes[group.index]++;
        entries.emplace_back(group.index, node);
        for (; rowOfGroup_[group.index] < 0; group = outline[group].parent) {
            rowOfGroup_[group.index] = sizes[outline[group].parent.index]++;
            entries.emplace_back(outline[group].parent.index, group);
        }
    }
    children_ = {outline.groups.size(), entries};
    endResetModel();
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
    if (const auto* group = std::get_if<GroupId>(&item))
        return makeIndex(rowOfGroup_[group->index], 0, item);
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
    const auto* group = std::get_if<GroupId>(&above);
    return makeIndex(row, column, group != nullptr ? children_[group->index][place] : ValueId(place));
}

QModelIndex GraphModel::parent(const QModelIndex& child) const {
    const Item item = itemAt(child);
    if (const auto* node = std::get_if<NodeId>(&item))
        return indexOf(revision_->outline.groupOf[node->index]);
    if (const auto* group = std::get_if<GroupId>(&item);
        group != nullptr && revision_->outline[*group].parent)
        return indexOf(revision_->outline[*group].parent);
    return std::holds_alternative<ValueId>(item) ? makeIndex(valuesRow(), 0, {}) : QModelIndex();
}

int GraphModel::rowCount(const QModelIndex& parent) const {
    if (!parent.isValid())
        return valuesRow() + 1;
    const Item item = itemAt(parent);
    if (parent.column() > 0 || std::holds_alternative<NodeId>(item) || std::holds_alternative<ValueId>(item))
        return 0;
    const auto* group = std::get_if<GroupId>(&item);
    return static_cast<int>(group != nullptr ? children_[group->index].size()
                                             : revision_->model->values.size());
}

int GraphModel::columnCount(const QModelIndex& /*parent*/) const {
    return ColumnCount;
}

QString GraphModel::textOf(const Item& item, int column) const {
    const Model& model = *revision_->model;
    const bool isName = column == NameColumn;
    if (const auto* node = std::get_if<NodeId>(&item))
        return isName ? withinGroup(*revision_, *node) : shown(model[*node].type());
    if (const auto* value = std::get_if<ValueId>(&item))
        return isName ? shown(model[*value].name) : toQt(typeText(model[*value].type));
    if (const auto* id = std::get_if<GroupId>(&item)) {
        const Group& group = revision_->outline[*id];
        if (isName)
            return group.parent ? shown(group.name) : toQt(graphLabel(model, group.graph));
        return toQt(counted(group.operatorCount, "op")) +
               (group.twinCount > 1 ? QString("  ×%1").arg(group.twinCount) : "");
    }
    return isName ? "Values" : QString::number(model.values.size());
}

QVariant GraphModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Item item = itemAt(index);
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
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return section == NameColumn ? "Name" : "Type";
}

} // namespace opscope
