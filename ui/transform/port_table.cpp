#include "ui/transform/port_table.h"

#include "core/graph/encoding.h"
#include "ui/render/strings.h"

#include <QHeaderView>
#include <QTreeView>

namespace opscope {
namespace {

constexpr int nameColumn = 1;

} // namespace

PortTable::PortTable(QObject* parent) : RowsModel({"Role", "Name", "Type"}, parent) {
    connect(this, &RowsModel::edited, this, &PortTable::take, Qt::QueuedConnection);
    const auto tick = [this](int row, bool isTicked) {
        const std::string& name = listed_.at(static_cast<std::size_t>(row)).ownName;
        if (isTicked)
            changes_.droppedOutputs.erase(name);
        else
            changes_.droppedOutputs.insert(name);
        emit changed();
    };
    connect(this, &RowsModel::ticked, this, tick);
}

QTreeView* PortTable::makePortView() {
    QTreeView* table = makeView("extractPorts", nameColumn);
    // With room for a tick, and to type a shape.
    for (const auto& [column, widest] : {std::pair(0, "Output . . ."), {2, "float32[batch,sequence,768]"}}) {
        table->header()->setSectionResizeMode(column, QHeaderView::Interactive);
        table->setColumnWidth(column, table->fontMetrics().horizontalAdvance(widest) + 24);
    }
    connect(table, &QTreeView::clicked, this, [table](const QModelIndex& index) {
        if (index.flags().testFlag(Qt::ItemIsEditable) && table->indexWidget(index) == nullptr)
            table->edit(index);
    });
    return table;
}

ExtractionPlanOptions PortTable::applyTo(ExtractionPlanOptions options) const {
    options.cut.types = changes_.types;
    options.cut.names = changes_.names;
    options.cut.casts = changes_.casts;
    options.cut.droppedOutputs.insert(changes_.droppedOutputs.begin(), changes_.droppedOutputs.end());
    options.typesIfOpen = typesIfOpen_;
    return options;
}

bool PortTable::hasChanges() const {
    return !typesIfOpen_.empty() || !changes_.types.empty() || !changes_.names.empty() ||
           !changes_.casts.empty() || !changes_.droppedOutputs.empty();
}

void PortTable::forgetChanges() {
    changes_ = {};
    ownTypes_.clear();
}

void PortTable::forgetAll() {
    forgetChanges();
    typesIfOpen_.clear();
}

void PortTable::showPlan(const ExtractionPlan& plan, const std::set<std::string>& unlisted,
                         const Theme& theme) {
    const Extraction& cut = plan.submodel;
    std::vector<const Port*> outputs;
    for (const std::vector<Port>* list : {&cut.outputs, &cut.droppedOutputs}) {
        for (const Port& port : *list) {
            if (!unlisted.contains(port.ownName))
                outputs.push_back(&port);
        }
    }
    // A row stays where it is when its tick changes.
    const auto placeOf = [&](const Port* port) {
        return std::ranges::find(listed_, port->ownName, &Listed::ownName);
    };
    if (const bool isSameCut = !ownTypes_.empty(); isSameCut)
        std::ranges::stable_sort(outputs, {}, placeOf);

    listed_.clear();
    std::vector<Row> rows;
    const auto add = [&](const Port& port, std::optional<bool> isTicked) {
        const bool isOpen = plan.openPorts.contains(port.ownName);
        ownTypes_.try_emplace(port.ownName, port.type);
        listed_.push_back({port.ownName, isOpen});
        const bool isRetyped =
            isOpen || changes_.types.contains(port.ownName) || changes_.casts.contains(port.ownName);
        rows.push_back({.cells = {isTicked ? "Output" : "Input", shown(port.name),
                                  port.type.dtype().empty() ? "unknown" : toQt(spellValueType(port.type))},
                        .items = {port.value},
                        .tint = isOpenPort(port) ? theme.warning : (isRetyped ? theme.accent : QColor()),
                        .isEditable = isTicked.value_or(true),
                        .isTicked = isTicked});
    };
    for (const Port& input : cut.inputs)
        add(input, std::nullopt);
    for (const Port* output : outputs)
        add(*output, !changes_.droppedOutputs.contains(output->ownName));
    setRows(std::move(rows));
}

void PortTable::take(int row, int column, const QString& text) {
    if (row >= std::ssize(listed_))
        return;
    const Listed& port = listed_[static_cast<std::size_t>(row)];
    if (column == nameColumn && text.trimmed().isEmpty()) {
        changes_.names.erase(port.ownName);
    } else if (column == nameColumn) {
        changes_.names[port.ownName] = text.toStdString();
    } else if (const Result<void> taken = retype(port, text); !taken) {
        emit refused(asSentence(taken.error().message));
        return;
    }
    emit changed();
}

Result<void> PortTable::retype(const Listed& port, const QString& text) {
    typesIfOpen_.erase(port.ownName);
    changes_.types.erase(port.ownName);
    changes_.casts.erase(port.ownName);
    if (text.trimmed().isEmpty() || text == "unknown")
        return {};
    return parseValueType(text.toStdString()).map([&](ValueType type) {
        const ValueType& own = ownTypes_.at(port.ownName);
        if (own.element != ElementType::Unknown && type.element != own.element && type.container.empty())
            changes_.casts[port.ownName] = std::exchange(type.element, own.element);
        if (port.isOpen)
            typesIfOpen_[port.ownName] = type;
        else if (type != own)
            changes_.types[port.ownName] = type;
    });
}

} // namespace opscope
