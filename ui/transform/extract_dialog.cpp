#include "ui/transform/extract_dialog.h"

#include "core/base/phrases.h"
#include "core/io/test_data.h"
#include "core/operations/verify_model.h"
#include "ui/files/model_writer.h"
#include "ui/render/strings.h"
#include "ui/run/measure_session.h"
#include "ui/shell/command.h"
#include "ui/widgets/file_choice.h"
#include "ui/widgets/looks.h"
#include "ui/widgets/question.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileInfo>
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
constexpr int besideWire = 3;

QString testDataBeside(const QString& model) {
    return QFileInfo(model).path() + "/test_data_set_0";
}

} // namespace

ExtractDialog::ExtractDialog(Document& document, std::function<void(const QString& path)> openModel,
                             QWidget* parent)
    : QDialog(parent),
      document_(document),
      openModel_(std::move(openModel)),
      scopes_(new QButtonGroup(this)),
      between_(new QCheckBox("The nodes that lie &between these")),
      toInputs_(new QCheckBox("Everything back to the model's &inputs")),
      weights_(new QComboBox),
      verifies_(new QCheckBox("&Verify it first")),
      savesData_(new QCheckBox("Save &test data beside it")),
      opens_(new QCheckBox("&Open it in a tab")),
      ports_(new PortTable(this)),
      summary_(makeLabel("summary")),
      notice_(makeNotice("extractNotice")),
      save_(new QPushButton("&Extract…")) {
    setObjectName("extractDialog");
    setWindowTitle("Extract a Model");
    buildLayout();
    resize(720, 620);
    document.activities.watch(jobs_, "Cutting");

    connect(scopes_, &QButtonGroup::idClicked, this, &ExtractDialog::refresh);
    for (const QCheckBox* option : {between_, toInputs_})
        connect(option, &QCheckBox::toggled, this, &ExtractDialog::refresh);
    connect(ports_, &PortTable::changed, this, &ExtractDialog::refresh);
    connect(ports_, &PortTable::refused, this, [this](const QString& why) {
        setNotice(*notice_, why, true);
        save_->setEnabled(false);
    });
    connect(&document.view, &ViewSession::overlayChanged, this, &ExtractDialog::refresh);
    connect(&document.revisions, &Revisions::sizesChanged, this, &ExtractDialog::refresh);
    connect(&document.selection, &GraphSelection::changed, this, &ExtractDialog::refresh);
    connect(&document.revisions, &Revisions::aboutToChange, this, [this] {
        ports_->forgetAll();
        besideWire_.clear();
        preview_.reset();
        jobs_.cancel();
        reject();
    });
}

void ExtractDialog::buildLayout() {
    auto* choices = new QVBoxLayout;
    for (const auto& [name, text] : {std::pair("extractAll", "&All matches"),
                                     {"extractCurrent", "The &current match or path"},
                                     {"extractSelection", "The &selection"},
                                     {"extractBeside", ""}}) {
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
    auto* extras = new QHBoxLayout;
    for (const auto& [box, name, purpose] :
         {std::tuple(verifies_, "extractVerify",
                     "Run the model and the cut, and save nothing if they differ"),
          {savesData_, "extractTestData",
           "Run the model on the Run panel's inputs, and save what goes in and out of the cut in the folder "
           "test_data_set_0"},
          {opens_, "extractOpen", "Once it is saved"}}) {
        box->setObjectName(name);
        box->setToolTip(purpose);
        extras->addWidget(box);
    }
    extras->addStretch();
    form->addRow("Also", extras);

    summary_->setObjectName("extractSummary");
    save_->setObjectName("saveExtraction");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(save_, QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExtractDialog::save);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 16, 16, 14);
    layout->setSpacing(10);
    layout->addLayout(form);
    layout->addSpacing(4);
    layout->addWidget(summary_);
    layout->addWidget(ports_->makePortView(), 1);
    layout->addWidget(
        makeLabel("muted", "Click a name or a type to change it. Another element type adds a Cast."));
    layout->addWidget(notice_);
    layout->addWidget(buttons);
}

void ExtractDialog::present() {
    // One selected node is more often the last one looked at than what is meant.
    const bool prefersSelection = nodesOf(selected).size() > 1 || nodesOf(allMatches).empty();
    scopes_->button(prefersSelection ? selected : (nodesOf(currentMatch).empty() ? allMatches : currentMatch))
        ->setChecked(true);
    scopes_->button(besideWire)->hide();
    show();
    activateWindow();
    refresh();
}

void ExtractDialog::presentAt(ValueId wire, SideOfCut side) {
    const Model& model = *document_.revisions.model();
    Result<std::vector<NodeId>> nodes = nodesBeside(model, wire, side);
    if (!nodes) {
        emit document_.notices.warned(asSentence(nodes.error().message));
        return;
    }
    besideWire_ = std::move(*nodes);
    stray_ = strayOutputs(model, besideWire_, wire, side);
    QAbstractButton& choice = *scopes_->button(besideWire);
    choice.setText((side == SideOfCut::Before ? "All that lies be&fore " : "All that lies a&fter ") +
                   inCommand(model[wire].name));
    choice.setChecked(true);
    choice.show();
    show();
    activateWindow();
    refresh();
}

std::vector<NodeId> ExtractDialog::nodesOf(int scope) const {
    if (scope == besideWire)
        return besideWire_;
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
    if (std::tuple subject(nodes, between_->isChecked(), toInputs_->isChecked()); subject != subject_) {
        subject_ = std::move(subject);
        ports_->forgetChanges();
    }
    const ExtractOptions cut{between_->isChecked(),
                             toInputs_->isChecked(),
                             {},
                             scopes_->checkedId() == besideWire ? stray_ : std::set<std::string>()};
    jobs_.start([this, model = document_.revisions.sizedModel(), nodes = std::move(nodes),
                 options = ports_->applyTo({.cut = cut, .measures = true})](const Job& job) {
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
        // The table stays where one of its changes is at fault, so that it can be corrected.
        if (!ports_->hasChanges()) {
            ports_->setRows({});
            summary_->setText("These nodes make no model.");
        }
        setNotice(*notice_, asSentence(preview.error().message), true);
        return;
    }
    preview_ = *preview;
    const Extraction& submodel = preview_->submodel;
    ports_->showPlan(*preview_, scopes_->checkedId() == besideWire ? stray_ : std::set<std::string>(),
                     document_.view.theme());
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

void ExtractDialog::save() {
    askForFile(this,
               {FileChoice::Kind::Save,
                "Extract To",
                {"ONNX models (*.onnx)"},
                document_.part<ModelWriter>().nameAfterModel(".cut.onnx")},
               [this, plan = preview_](const QString& path) {
                   if (!savesData_->isChecked() || !QFileInfo::exists(testDataBeside(path))) {
                       writeTo(path, plan);
                       return;
                   }
                   askQuestion(this, "replaceTestData",
                               "That folder has a test_data_set_0 already. Replace it?",
                               QMessageBox::Yes | QMessageBox::Cancel, [this, path, plan](int button) {
                                   if (button == QMessageBox::Yes)
                                       writeTo(path, plan);
                               });
               });
}

void ExtractDialog::writeTo(const QString& path, const std::shared_ptr<const ExtractionPlan>& plan) {
    const SaveOptions options{.weights = weights_->currentIndex() == 0 ? WeightPlace::Inside
                                                                       : WeightPlace::External};
    const auto write = [=, run = document_.part<MeasureSession>().options(),
                        verifies = verifies_->isChecked(),
                        savesData = savesData_->isChecked()](const Control& control) -> Result<Saved> {
        const Extraction& cut = plan->submodel;
        if (const Result<void> passed =
                verifies ? requireAgreement(verifyExtraction(cut, {run}, control)) : Result<void>();
            !passed)
            return errorOf(passed);
        if (!savesData)
            return saveModel(cut.blueprint, toPath(path), options, control);
        return realValuesOf(cut, run, control).and_then([&](const RealValues& values) {
            return saveWithTestData(cut.blueprint, toPath(path),
                                    {toPath(testDataBeside(path)), values.inputs, values.outputs}, options,
                                    control);
        });
    };
    document_.part<ModelWriter>().save(write, verifies_->isChecked() ? path + ", verified" : path,
                                       opens_->isChecked() ? [open = openModel_, path] { open(path); }
                                                           : std::function<void()>());
    accept();
}

} // namespace opscope
