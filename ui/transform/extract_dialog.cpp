#include "ui/transform/extract_dialog.h"

#include "core/base/phrases.h"
#include "core/graph/encoding.h"
#include "ui/render/strings.h"
#include "ui/widgets/file_choice.h"
#include "ui/widgets/looks.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QRadioButton>
#include <QTreeView>

namespace opscope {
namespace {

/// The ids of the radio buttons.
constexpr int allMatches = 0;
constexpr int currentMatch = 1;
constexpr int selected = 2;

} // namespace

ExtractDialog::ExtractDialog(Document& document, QWidget* parent)
    : QDialog(parent),
      document_(document),
      scopes_(new QButtonGroup(this)),
      between_(new QCheckBox("The nodes that lie &between these")),
      toInputs_(new QCheckBox("Everything back to the model's &inputs")),
      weights_(new QComboBox),
      ports_(new RowsModel({"Role", "Tensor", "Type"}, this)),
      summary_(makeLabel("summary")),
      notice_(makeNotice("extractNotice")),
      save_(new QPushButton("&Extract…")) {
    setObjectName("extractDialog");
    setWindowTitle("Extract a Model");
    buildLayout();
    resize(700, 580);
    document.activities.watch(jobs_, "Cutting");

    connect(scopes_, &QButtonGroup::idClicked, this, &ExtractDialog::refresh);
    for (const QCheckBox* option : {between_, toInputs_})
        connect(option, &QCheckBox::toggled, this, &ExtractDialog::refresh);
    connect(ports_, &RowsModel::edited, this, &ExtractDialog::stateType, Qt::QueuedConnection);
    connect(&document.view, &ViewSession::overlayChanged, this, &ExtractDialog::refresh);
    connect(&document.revisions, &Revisions::sizesChanged, this, &ExtractDialog::refresh);
    connect(&document.selection, &GraphSelection::changed, this, &ExtractDialog::refresh);
    connect(&document.revisions, &Revisions::aboutToChange, this, [this] {
        stated_.clear();
        preview_.reset();
        jobs_.cancel();
        reject();
    });
}

void ExtractDialog::buildLayout() {
    auto* choices = new QVBoxLayout;
    for (const auto& [name, text] : {std::pair("extractAll", "&All matches"),
                                     {"extractCurrent", "The &current match or path"},
                                     {"extractSelection", "The &selection"}}) {
        auto* choice = new QRadioButton(text);
        choice->setObjectName(name);
        scopes_->addButton(choice, choices->count());
        choices->addWidget(choice);
    }
    auto* additions = new QVBoxLayout;
    additions->addWidget(between_);
    additions->addWidget(toInputs_);
    between_->setObjectName("extractBetween");
    toInputs_->setObjectName("extractToInputs");
    weights_->addItems({"Inside the model, if it stays under 2 GB", "In a .data file beside the model"});
    auto* form = new QFormLayout;
    form->setSpacing(14);
    for (const auto& [title, column] : {std::pair("Take", choices), {"Add", additions}}) {
        auto* label = new QLabel(title);
        label->setFixedHeight(between_->sizeHint().height());
        column->setSpacing(4);
        form->addRow(label, column);
    }
    form->addRow("&Weights", weights_);

    summary_->setObjectName("extractSummary");
    save_->setObjectName("saveExtraction");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(save_, QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExtractDialog::save);

    QTreeView* table = ports_->makeView("extractPorts", 1);
    // With room to type a shape.
    for (const auto& [column, widest] : {std::pair(0, "Output"), {2, "float32[batch,3,224,224]"}}) {
        table->header()->setSectionResizeMode(column, QHeaderView::Interactive);
        table->setColumnWidth(column, table->fontMetrics().horizontalAdvance(widest) + 24);
    }
    connect(table, &QTreeView::clicked, this, [table](const QModelIndex& index) {
        if (index.flags().testFlag(Qt::ItemIsEditable) && table->indexWidget(index) == nullptr)
            table->edit(index);
    });
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 16, 16, 14);
    layout->setSpacing(10);
    layout->addLayout(form);
    layout->addSpacing(4);
    layout->addWidget(summary_);
    layout->addWidget(table, 1);
    layout->addWidget(notice_);
    layout->addWidget(buttons);
}

void ExtractDialog::present() {
    // One selected node is more often the last one looked at than what is meant.
    const bool prefersSelection = nodesOf(selected).size() > 1 || nodesOf(allMatches).empty();
    scopes_->button(prefersSelection ? selected : (nodesOf(currentMatch).empty() ? allMatches : currentMatch))
        ->setChecked(true);
    show();
    activateWindow();
    refresh();
}

std::vector<NodeId> ExtractDialog::nodesOf(int scope) const {
    if (scope == selected)
        return document_.selection.selectedNodes();
    if (!document_.match.hasMatches())
        return {};
    return scope == allMatches ? document_.match.answer()->nodes()
                               : document_.match.pick().value_or(Pick()).nodes;
}

void ExtractDialog::refresh() {
    if (!isVisible())
        return;
    for (QAbstractButton* choice : scopes_->buttons())
        choice->setEnabled(choice->isChecked() || !nodesOf(scopes_->id(choice)).empty());
    save_->setEnabled(false);
    std::vector<NodeId> nodes = nodesOf(scopes_->checkedId());
    if (nodes.empty()) {
        jobs_.cancel();
        preview_.reset();
        ports_->setRows({});
        summary_->setText("Select some nodes, or give a query that matches some.");
        setNotice(*notice_, {});
        return;
    }
    jobs_.start([this, model = document_.revisions.sizedModel(), nodes = std::move(nodes),
                 options = ExtractionPlanOptions{
                     {between_->isChecked(), toInputs_->isChecked(), {}}, stated_, true}](const Job& job) {
        const auto share = [](ExtractionPlan plan) {
            return std::make_shared<const ExtractionPlan>(std::move(plan));
        };
        job.post([this, preview = planExtraction(model, nodes, options, job.control).map(share)] {
            showPreview(preview);
        });
    });
}

void ExtractDialog::showPreview(const Result<std::shared_ptr<const ExtractionPlan>>& preview) {
    if (!preview) {
        // The table stays where a stated type is at fault, so that it can be corrected.
        if (stated_.empty()) {
            ports_->setRows({});
            summary_->setText("These nodes make no model.");
        }
        setNotice(*notice_, asSentence(preview.error().message), true);
        return;
    }
    preview_ = *preview;
    const Extraction& submodel = preview_->submodel;
    const Theme& theme = document_.view.theme();
    std::vector<RowsModel::Row> rows;
    for (const auto& [role, ports] : {std::pair("Input", &submodel.inputs), {"Output", &submodel.outputs}}) {
        for (const Port& port : *ports) {
            rows.push_back({{role, shown(port.name),
                             port.type.dtype().empty() ? "unknown" : toQt(spellValueType(port.type))},
                            {port.value},
                            {},
                            {}});
            if (preview_->openPorts.contains(port.name))
                rows.back().editable = isOpenPort(port) ? theme.warning : theme.accent;
        }
    }
    ports_->setRows(std::move(rows));
    summary_->setText(toQt(
        counted(submodel.nodes.size(), "node") + " · " + counted(submodel.inputs.size(), "input") + " · " +
        counted(submodel.outputs.size(), "output") + " · " + sizeText(preview_->footprint->bytes)));

    std::vector<std::string> notes = submodel.warnings;
    if (scopes_->checkedId() == allMatches && document_.match.hasMatches() &&
        !document_.match.answer()->complete())
        notes.push_back(document_.match.answer()->whyIncomplete());
    const std::vector<std::string>& absent = preview_->footprint->absentWeights;
    if (!absent.empty())
        notes.insert(notes.begin(), absentWeightsWarning(absent) + ", without which the model does not run");
    const std::vector<std::string> untyped = untypedValues(submodel.blueprint);
    if (!untyped.empty())
        notes.insert(notes.begin(), untypedNotice(untyped));
    const bool asks =
        std::ranges::any_of(submodel.inputs, isOpenPort) || std::ranges::any_of(submodel.outputs, isOpenPort);
    setNotice(*notice_, asSentences(notes, "\n") +
                            (asks ? "\nClick a coloured type to state it, as in float32[batch,3,?]." : ""));
    save_->setText(absent.empty() ? "&Extract…" : "&Extract Without Weights…");
    save_->setEnabled(untyped.empty());
}

void ExtractDialog::stateType(int row, const QString& text) {
    if (!preview_ || row >= ports_->rowCount())
        return;
    const std::string name =
        preview_->submodel.blueprint.nameOf(std::get<ValueId>(ports_->row(row).items.front()));
    if (text.trimmed().isEmpty() || text == "unknown") {
        stated_.erase(name);
    } else if (const Result<ValueType> type = parseValueType(text.toStdString())) {
        stated_[name] = *type;
    } else {
        setNotice(*notice_, asSentence(type.error().message), true);
        save_->setEnabled(false);
        return;
    }
    refresh();
}

void ExtractDialog::save() {
    const SaveOptions options{.weights = weights_->currentIndex() == 0 ? WeightPlace::Inside
                                                                       : WeightPlace::External};
    askForFile(this,
               {FileChoice::Kind::Save,
                "Extract To",
                {"ONNX models (*.onnx)"},
                document_.part<ModelWriter>().nameAfterModel(".cut.onnx")},
               [this, options, preview = preview_](const QString& path) {
                   const auto write = [=](const Control& control) {
                       return saveModel(preview->submodel.blueprint, toPath(path), options, control);
                   };
                   document_.part<ModelWriter>().save(write, path);
                   accept();
               });
}

} // namespace opscope
