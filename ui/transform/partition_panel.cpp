#include "ui/transform/partition_panel.h"

#include "core/graph/display.h"
#include "core/operations/verify_model.h"
#include "core/query/printer.h"
#include "ui/render/strings.h"
#include "ui/run/measure_session.h"
#include "ui/transform/partition_tables.h"
#include "ui/transform/type_choice.h"
#include "ui/transform/types_dialog.h"
#include "ui/widgets/file_choice.h"
#include "ui/widgets/looks.h"
#include "ui/widgets/question.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QShortcut>
#include <QTabWidget>
#include <QTreeView>

namespace opscope {
namespace {

using Table = PartFile::Table;

constexpr const char* partFilter = "Partition files (*.part)";

/// A rule takes one line of its file.
std::string onOneLine(Query query) {
    query.comments.clear();
    QStringList lines = toQt(printQuery(query)).split('\n', Qt::SkipEmptyParts);
    for (QString& line : lines)
        line = line.trimmed();
    return lines.join(' ').toStdString();
}

void showWhileEmpty(QTreeView& view, const QString& text) {
    QLabel* hint = makeLabel("muted", text);
    hint->setWordWrap(true);
    hint->setAlignment(Qt::AlignCenter);
    (new QVBoxLayout(view.viewport()))->addWidget(hint);
    QObject::connect(view.model(), &QAbstractItemModel::modelReset, hint,
                     [hint, rows = view.model()] { hint->setVisible(rows->rowCount() == 0); });
}

QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets) {
    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    for (QWidget* widget : widgets)
        row->addWidget(widget);
    return row;
}

} // namespace

PartitionPanel::PartitionPanel(Document& document, PartitionSession& partition)
    : document_(document),
      writer_(document.part<ModelWriter>()),
      partition_(partition),
      backends_(new QLineEdit),
      usual_(new QComboBox),
      target_(new QComboBox),
      shapes_(new QComboBox),
      verifies_(new QCheckBox("Verify first")),
      rules_(new RowsModel({"Rule", "Backend", "Nodes"}, this)),
      rulesView_(rules_->makeView("partitionRules", 0)),
      parts_(new RowsModel({"Part", "Nodes", "In", "Out"}, this)),
      crossings_(new RowsModel({"Tensor", "Parts", "Size"}, this)),
      summary_(makeLabel("summary")),
      notice_(makeNotice("partitionNotice")) {
    summary_->setObjectName("partitionSummary");
    summary_->setWordWrap(true);
    rulesView_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    rulesView_->setMinimumHeight(60);
    rulesView_->setTextElideMode(Qt::ElideRight);
    showWhileEmpty(*rulesView_,
                   "No rules yet. Give nodes to a backend by type, by the query or by selection.");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 10, 8, 8);
    layout->setSpacing(8);
    layout->addLayout(buildBackends());
    layout->addLayout(buildAssigning());
    layout->addWidget(rulesView_, 2);
    layout->addWidget(notice_);
    layout->addSpacing(2);
    layout->addWidget(summary_);
    layout->addWidget(buildResults(), 5);
    layout->addLayout(buildOptions());
    layout->addLayout(buildFileButtons());

    connect(new QShortcut(QKeySequence::Delete, rulesView_, nullptr, nullptr, Qt::WidgetShortcut),
            &QShortcut::activated, this, &PartitionPanel::removeSelectedRules);
    connect(rulesView_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &PartitionPanel::refreshButtons);
    connect(&partition_, &PartitionSession::rulesChanged, this, &PartitionPanel::showRules);
    connect(&partition_, &PartitionSession::planChanged, this, &PartitionPanel::showPlan);
    connect(&document.view, &ViewSession::themeChanged, this, &PartitionPanel::showPlan);
    connect(&document.query, &QuerySession::textChanged, this, &PartitionPanel::refreshButtons);
    connect(&document.selection, &GraphSelection::changed, this, &PartitionPanel::refreshButtons);
    showRules();
}

QLayout* PartitionPanel::buildBackends() {
    backends_->setObjectName("partitionBackends");
    backends_->setToolTip("The names of the devices or runtimes, separated by commas");
    usual_->setObjectName("partitionDefault");
    usual_->setToolTip("The backend of the nodes that no rule speaks of");
    target_->setObjectName("partitionTarget");
    connect(backends_, &QLineEdit::editingFinished, this,
            [this] { partition_.setBackends(splitBackends(backends_->text().toStdString())); });
    connect(usual_, &QComboBox::textActivated, this, [this](const QString& backend) {
        PartFile rules = partition_.rules();
        rules.setDefault(backend.toStdString());
        partition_.setRules(std::move(rules));
    });
    auto* form = new QFormLayout;
    form->setSpacing(6);
    form->addRow("Backends", backends_);
    form->addRow("Default", usual_);
    shapes_->setObjectName("partitionShapes");
    shapes_->addItems({"By the rules", "With their readers", "Folded first"});
    shapes_->setToolTip(
        "Where the nodes go that only compute shapes. With their readers, few shapes cross between parts. "
        "Folding first replaces those that the sizes decide by their results.");
    connect(shapes_, &QComboBox::activated, this, [this](int choice) {
        PartFile rules = partition_.rules();
        rules.shapes = static_cast<PartFile::Shapes>(choice);
        partition_.setRules(std::move(rules));
    });
    form->addRow("Shapes", shapes_);
    form->addRow("Assign to", target_);
    return form;
}

QLayout* PartitionPanel::buildAssigning() {
    QPushButton* byType = makePushButton("assignType", "Types…");
    byType->setToolTip("Assign all operators of some types");
    connect(byType, &QPushButton::clicked, this, [this] {
        askForOperatorTypes(this, *document_.revisions.model(), target_->currentText(),
                            [this](const std::vector<std::string>& types) {
                                for (const std::string& type : types)
                                    assign(Table::Opcode, type);
                            });
    });
    byQuery_ = makePushButton("assignQuery", "Query");
    byQuery_->setToolTip("Assign what the query in the Pattern panel matches");
    connect(byQuery_, &QPushButton::clicked, this,
            [this] { assign(Table::Query, onOneLine(*document_.query.query())); });
    bySelection_ = makePushButton("assignSelection", "Selection");
    bySelection_->setToolTip("Assign the selected nodes and groups");
    connect(bySelection_, &QPushButton::clicked, this, [this] {
        assign(Table::Query,
               queryForNodes(*document_.revisions.model(), document_.selection.selectedNodes()));
    });
    remove_ = makePushButton("removeRule", "Remove");
    remove_->setToolTip("Remove the selected rules");
    connect(remove_, &QPushButton::clicked, this, &PartitionPanel::removeSelectedRules);
    for (QPushButton* button : {byType, byQuery_, bySelection_, remove_})
        button->setMinimumWidth(56);
    return rowOf({byType, byQuery_, bySelection_, remove_});
}

QWidget* PartitionPanel::buildResults() {
    auto* tabs = new QTabWidget;
    tabs->setObjectName("partitionTabs");
    for (const auto& [rows, name, title] : {std::tuple(parts_, "partitionParts", "Parts"),
                                            {crossings_, "partitionCrossings", "Crossing Tensors"}}) {
        QTreeView* view = rows->makeView(name, 0);
        // Tensors' names differ at their ends.
        view->setTextElideMode(Qt::ElideLeft);
        tabs->addTab(view, title);
        connect(view->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
                [this, table = rows](const QModelIndex& index) {
                    if (!index.isValid() || !partition_.plan() || table->row(index.row()).items.empty())
                        return;
                    const std::vector<Item> items = table->row(index.row()).items;
                    if (table == crossings_)
                        document_.selection.choose(items.front());
                    document_.view.reveal(items);
                });
    }
    return tabs;
}

QLayout* PartitionPanel::buildOptions() {
    auto* byBackend = new QCheckBox("Colour by backend");
    byBackend->setObjectName("colourByBackend");
    byBackend->setToolTip("One colour for all parts of a backend");
    connect(byBackend, &QCheckBox::toggled, &partition_, &PartitionSession::setColouredByBackend);
    verifies_->setObjectName("verifyParts");
    verifies_->setToolTip("Before saving, run the model and each part, and save nothing if they differ");
    return rowOf({byBackend, verifies_});
}

QLayout* PartitionPanel::buildFileButtons() {
    QPushButton* open = makePushButton("openRules", "Open Rules…");
    open->setToolTip("Read a .part file");
    connect(open, &QPushButton::clicked, this, [this] {
        askForFile(this, {FileChoice::Kind::Open, "Open Partition Rules", {partFilter, "All files (*)"}, {}},
                   [this](const QString& path) { openRules(path); });
    });
    QPushButton* save = makePushButton("saveRules", "Save Rules…");
    save->setToolTip("Write a .part file for 'opscope partition'");
    connect(save, &QPushButton::clicked, this, &PartitionPanel::saveRules);
    saveParts_ = makePushButton("saveParts", "Save Parts…");
    saveParts_->setToolTip("Write each part as a model, with a description of how they connect");
    connect(saveParts_, &QPushButton::clicked, this, &PartitionPanel::saveParts);
    return rowOf({open, save, saveParts_});
}

void PartitionPanel::assign(Table table, const std::string& subject) {
    partition_.addRule({table, subject, target_->currentText().toStdString(), 0});
}

void PartitionPanel::removeSelectedRules() {
    PartFile rules = partition_.rules();
    for (int row = rules_->rowCount() - 1; row >= 0; --row) {
        if (rulesView_->selectionModel()->isRowSelected(row))
            rules.rules.erase(rules.rules.begin() + row);
    }
    partition_.setRules(std::move(rules));
}

bool PartitionPanel::openRules(const QString& path) {
    Result<PartFile> rules = readPartFile(toPath(path));
    if (!rules) {
        emit document_.notices.failed(asSentence("could not open " + rules.error().message));
        return false;
    }
    partition_.setRules(std::move(*rules));
    partition_.noteStored();
    return true;
}

void PartitionPanel::saveRules() {
    askForFile(
        this, {FileChoice::Kind::Save, "Save Partition Rules", {partFilter}, writer_.nameAfterModel(".part")},
        [this](const QString& path) {
            const Result<void> written =
                saveFile(toPath(path), encodePartFile(partition_.rules())).map([this] {
                    partition_.noteStored();
                });
            emit written ? document_.notices.mentioned("Saved " + path)
                         : document_.notices.failed(asSentence(written.error().message));
        });
}

void PartitionPanel::saveParts() {
    if (const std::vector<std::string> untyped = partition_.plan()->partition.untypedPorts();
        !untyped.empty())
        return askForTypes(this, untyped, [this](const StatedTypes& types) { partition_.stateTypes(types); });
    const auto saveTo = [this, plan = partition_.plan()](const QString& folder) {
        writer_.save(
            [=, run = document_.part<MeasureSession>().options(),
             verifies = verifies_->isChecked()](const Control& control) {
                return (verifies
                            ? requireAgreement(verifyPartition(plan->partition, plan->folded, {run}, control))
                            : Result<void>())
                    .and_then([&] { return savePartition(plan->partition, toPath(folder), {}, control); });
            },
            toQt(counted(plan->partition.parts.size(), "part")) + " in " + folder);
    };
    askForFile(this, {FileChoice::Kind::Folder, "Save Parts In", {}, {}},
               [this, saveTo](const QString& folder) {
                   if (!QFileInfo::exists(folder + '/' + writer_.nameAfterModel(".conn.json"))) {
                       saveTo(folder);
                       return;
                   }
                   askQuestion(this, "replaceParts",
                               "This folder holds a partition of this model already. Replace it?",
                               QMessageBox::Yes | QMessageBox::Cancel, [saveTo, folder](int button) {
                                   if (button == QMessageBox::Yes)
                                       saveTo(folder);
                               });
               });
}

void PartitionPanel::showRules() {
    const PartFile& rules = partition_.rules();
    QStringList names;
    for (const std::string& backend : rules.backends)
        names << shown(backend);
    backends_->setText(names.join(", "));
    const QString target = target_->currentText();
    for (QComboBox* choice : {usual_, target_}) {
        choice->clear();
        choice->addItems(names);
    }
    usual_->setCurrentIndex(usual_->findText(shown(rules.defaultBackend), Qt::MatchFixedString));
    target_->setCurrentText(names.contains(target) ? target : names.value(names.size() - 1));
    shapes_->setCurrentIndex(static_cast<int>(rules.shapes));
    rules_->setRows(ruleRows(rules, nullptr));
    refreshButtons();
}

void PartitionPanel::showPlan() {
    refreshButtons();
    const std::shared_ptr<const PartitionSession::Plan> plan = partition_.plan();
    // What is shown stays while its successor is worked out, so that it does not flicker.
    if (!plan && partition_.fault().isEmpty() && partition_.jobs().busy())
        return;
    const Theme& theme = document_.view.theme();
    using Rows = std::vector<RowsModel::Row>;
    rules_->setRows(ruleRows(partition_.rules(), plan.get()));
    parts_->setRows(plan ? partRows(*plan, theme) : Rows());
    crossings_->setRows(plan ? crossingRows(*plan, theme) : Rows());
    summary_->setText(plan ? summaryOf(plan->partition) : "No parts");
    if (!plan) {
        setNotice(*notice_, partition_.fault(), true);
        return;
    }
    std::vector<std::string> notes = plan->warnings;
    const std::vector<std::string> untyped = plan->partition.untypedPorts();
    if (!untyped.empty())
        notes.insert(notes.begin(), untypedNotice(untyped));
    saveParts_->setText(untyped.empty() ? "Save Parts…" : "State Types…");
    const QString all = asSentences(notes, "\n");
    constexpr int longest = 220;
    setNotice(*notice_, all.size() > longest ? all.left(longest) + "…" : all);
    notice_->setToolTip(plainToolTip(all));
}

void PartitionPanel::refreshButtons() {
    const bool hasTarget = target_->count() > 0;
    byQuery_->setEnabled(hasTarget && document_.query.isWhole());
    bySelection_->setEnabled(hasTarget && document_.selection.hasNodes());
    remove_->setEnabled(rulesView_->selectionModel()->hasSelection());
    saveParts_->setEnabled(partition_.plan() != nullptr);
}

} // namespace opscope
