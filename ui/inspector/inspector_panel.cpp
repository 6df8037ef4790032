#include "ui/inspector/inspector_panel.h"

#include "core/graph/nesting.h"
#include "core/measure/npy.h"
#include "ui/inspector/edit_page.h"
#include "ui/inspector/inspector_page.h"
#include "ui/inspector/manual_page.h"
#include "ui/inspector/page_view.h"
#include "ui/inspector/shape_sections.h"
#include "ui/inspector/tensor_table.h"
#include "ui/render/strings.h"
#include "ui/widgets/file_choice.h"
#include "ui/widgets/looks.h"

#include <QBoxLayout>
#include <QScrollBar>
#include <QStackedWidget>

namespace opscope {
namespace {

/// The constant that an item is or yields, if any.
const Value* constantOf(const Model& model, const Item& item) {
    ValueId value = std::holds_alternative<ValueId>(item) ? std::get<ValueId>(item) : ValueId();
    if (const auto* node = std::get_if<NodeId>(&item); node != nullptr && !model[*node].outputs.empty())
        value = model[*node].outputs.front();
    return value && model[value].tensor ? &model[value] : nullptr;
}

} // namespace

InspectorPanel::InspectorPanel(Document& document, const Inspection& inspection)
    : revisions_(document.revisions),
      origin_(document.origin),
      view_(document.view),
      selection_(document.selection),
      inspection_(inspection),
      notices_(document.notices),
      bar_(new QWidget),
      switches_{makeButton("segment", "showSummary", "Summary", "Show the summary"),
                makeButton("segment", "showValues", "Values", "Show the tensor's values"),
                makeButton("segment", "showManual", "Documentation", "Show the operator's documentation"),
                makeButton("segment", "showEdit", "Edit", "Change names, attributes and sizes")},
      save_(makeButton("link", "saveTensor", "Save…", "Save the tensor as a NumPy .npy file")),
      pages_(new QStackedWidget),
      summary_(new PageView("inspector", "Inspector")),
      values_(new TensorTable(paging_)),
      manual_(new PageView("manual", "The operator's documentation")),
      editing_(new EditPage(document)) {
    document.activities.watchWriter(saving_, "Writing the tensor");
    document.activities.watch(summing_, "Reading the tensor");
    document.activities.watch(paging_, "Reading the tensor");
    document.activities.watch(weighing_, "Reading the weights");
    document.activities.watch(computing_, "Computing the tensor", [this] {
        statistics_ = failure("computing the tensor was cancelled");
        writeSummary();
    });
    // Few items have all the pages, and those should not set the panel's width.
    bar_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(bar_);
    row->setContentsMargins(10, 6, 8, 6);
    row->setSpacing(2);
    for (const Page page : {Page::Summary, Page::Values, Page::Manual, Page::Edit}) {
        QToolButton* button = switches_.at(static_cast<std::size_t>(page));
        button->setCheckable(true);
        button->setAutoExclusive(true);
        row->addWidget(button);
        connect(button, &QToolButton::clicked, this, [this, page] { turnTo(page); });
    }
    row->addStretch();
    row->addWidget(save_);
    pages_->addWidget(summary_);
    pages_->addWidget(values_);
    pages_->addWidget(manual_);
    pages_->addWidget(editing_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(bar_);
    layout->addWidget(pages_, 1);
    setFocusProxy(summary_);

    connect(save_, &QToolButton::clicked, this, &InspectorPanel::saveTensor);
    connect(&selection_, &GraphSelection::changed, this, &InspectorPanel::followSelection);
    connect(&view_, &ViewSession::themeChanged, this, &InspectorPanel::showSubject);
    // Both go only with their revision, and the next one gets a page of its own.
    const auto followInspection = [this] {
        if (inspection_.costs() != nullptr || inspection_.diagnosis() != nullptr)
            writeSummary();
    };
    connect(&inspection, &Inspection::costsChanged, this, followInspection);
    connect(&inspection, &Inspection::diagnosisChanged, this, followInspection);
    connect(&revisions_, &Revisions::sizesChanged, this, &InspectorPanel::writeSummary);
    const auto followMeasurements = [this] {
        if (revision_ != revisions_.current())
            return;
        computeTensor();
        readComparedWeights();
        showSubject();
    };
    connect(&revisions_, &Revisions::measuredChanged, this, followMeasurements);
    connect(&inspection, &Inspection::otherNodeChanged, this, followMeasurements);
    connect(&origin_, &OriginSession::changed, this, &InspectorPanel::writeSummary);
    connect(summary_, &PageView::anchorClicked, this, &InspectorPanel::followLink);
    const auto refit = [this] {
        if (statistics_)
            writeSummary();
    };
    connect(summary_, &PageView::widthChanged, this, refit, Qt::QueuedConnection);
    connect(&summing_, &JobRunner::busyChanged, this, [this] {
        if (tensor_ && !statistics_ && !summing_.busy()) {
            statistics_ = failure("reading the values was cancelled");
            writeSummary();
        }
    });
}

bool InspectorPanel::has(Page page) const {
    if (inspection_.otherNode())
        return page == Page::Summary;
    if (page == Page::Edit)
        return attribute_ == nullptr && revision_ == revisions_.current() && EditPage::isAbout(item_);
    if (page == Page::Manual) {
        const auto* node = std::get_if<NodeId>(&item_);
        return node != nullptr && attribute_ == nullptr && manualOf(*revision_->model, *node);
    }
    return page == Page::Summary || (tensor_ && !std::holds_alternative<Tensor::Absent>(tensor_->storage));
}

void InspectorPanel::turnTo(Page page) {
    wanted_ = page;
    showSubject();
}

EditPage& InspectorPanel::editPage() {
    turnTo(Page::Edit);
    return *editing_;
}

void InspectorPanel::followSelection() {
    const RevisionPtr& revision = selection_.graph().revision();
    if (!revision || (revision == revision_ && selection_.currentItem() == item_ && attribute_ == nullptr))
        return;
    revision_ = revision;
    item_ = selection_.currentItem();
    const auto* group = std::get_if<GroupId>(&item_);
    blocks_ = group != nullptr && !revision->outline.has(*group) ? selection_.graph().outline() : nullptr;
    attribute_ = nullptr;
    showsAll_ = false;
    const Value* constant = constantOf(*revision->model, item_);
    setTensor(constant != nullptr ? constant->tensor : nullptr);
    run_.reset();
    computeTensor();
    readComparedWeights();
    showSubject();
    summary_->verticalScrollBar()->setValue(0);
}

void InspectorPanel::setTensor(std::shared_ptr<const Tensor> tensor) {
    computing_.cancel();
    if (tensor && tensor == tensor_)
        return;
    tensor_ = std::move(tensor);
    statistics_.reset();
    values_->setTensor(tensor_);
    if (!tensor_) {
        summing_.cancel();
        return;
    }
    summing_.start([this, tensor = tensor_](const Job& job) {
        job.post([this, found = statisticsOf(*tensor, job.control)] {
            statistics_ = found;
            writeSummary();
        });
    });
}

void InspectorPanel::computeTensor() {
    const Model& model = *revision_->model;
    const auto* chosen = std::get_if<ValueId>(&item_);
    const std::shared_ptr<const Run>& run = revisions_.measured().run;
    if (chosen == nullptr || model[*chosen].tensor || revision_ != revisions_.current() ||
        std::exchange(run_, run) == run)
        return;
    setTensor(nullptr);
    const ValueId value = definitionOf(model, *chosen);
    if (!run || !run->summary->values[value.index] ||
        !run->summary->values[value.index]->type.container.empty())
        return;
    computing_.start([this, run, value](const Job& job) {
        job.post([this, tensor = computeValue(*run, value, job.control).map([](Tensor made) {
            return std::make_shared<const Tensor>(std::move(made));
        })] {
            if (tensor)
                setTensor(*tensor);
            else
                statistics_ = failure(tensor.error().message);
            showSubject();
        });
    });
}

void InspectorPanel::readComparedWeights() {
    weights_.clear();
    weighing_.cancel();
    const Measured& measured = revisions_.measured();
    const NodeId own = inspection_.otherNode() || !std::holds_alternative<NodeId>(item_)
                           ? NodeId()
                           : std::get<NodeId>(item_);
    if (!measured.comparison || revision_ != revisions_.current() || (!own && !inspection_.otherNode()))
        return;
    weighing_.start(
        [this, tensors = weightsOf(*measured.comparison, pairOf(measured, own, inspection_.otherNode()))](
            const Job& job) {
            WeightSpreads spreads;
            for (const std::shared_ptr<const Tensor>& tensor : tensors)
                spreads.emplace(tensor.get(), spreadOf(*tensor, job.control));
            job.post([this, spreads] {
                weights_ = spreads;
                writeSummary();
            });
        });
}

void InspectorPanel::followLink(const QUrl& link) {
    const std::size_t index = link.path().toULongLong();
    const QString kind = link.scheme();
    if (kind == "costs") {
        emit costsRequested();
    } else if (kind == "problems") {
        emit problemsRequested();
    } else if (kind == "axis") {
        const auto [value, axis] = axisOfLink(index);
        origin_.ask(value, axis);
    } else if (kind == "all") {
        showsAll_ = true;
        writeSummary();
    } else if (kind == "attribute") {
        const Attribute& attribute = (*revision_->model)[std::get<NodeId>(item_)].attributes.at(index);
        setTensor(tensorOf(attribute));
        attribute_ = tensor_ ? &attribute : nullptr;
        showSubject();
        summary_->verticalScrollBar()->setValue(0);
    } else {
        const Item target =
            kind == "node" ? Item(NodeId(index)) : (kind == "value" ? Item(ValueId(index)) : GroupId(index));
        selection_.choose(target);
        followSelection();
        view_.reveal({target});
    }
}

void InspectorPanel::showSubject() {
    if (!revision_)
        return;
    const Page page = has(wanted_) ? wanted_ : Page::Summary;
    const bool hasValues = has(Page::Values);
    const bool hasManual = has(Page::Manual);
    switches_[static_cast<std::size_t>(Page::Values)]->setVisible(hasValues);
    switches_[static_cast<std::size_t>(Page::Manual)]->setVisible(hasManual);
    switches_.at(static_cast<std::size_t>(page))->setChecked(true);
    save_->setVisible(hasValues);
    switches_[static_cast<std::size_t>(Page::Edit)]->setVisible(has(Page::Edit));
    bar_->setVisible(hasValues || hasManual || has(Page::Edit));
    if (page == Page::Edit)
        editing_->showItem(item_);
    writeSummary();
    if (page == Page::Manual) {
        const Node& node = (*revision_->model)[std::get<NodeId>(item_)];
        writeManual(*manual_->document(), *node.op, *manualOf(*revision_->model, node.id), view_.theme());
        manual_->moveCursor(QTextCursor::Start);
    }
    pages_->setCurrentIndex(static_cast<int>(page));
    emit subjectChanged();
}

void InspectorPanel::writeSummary() {
    if (!revision_)
        return;
    const Theme& theme = view_.theme();
    if (statistics_ && *statistics_)
        summary_->drawHistogram(**statistics_, theme);
    const int scrolled = summary_->verticalScrollBar()->value();
    const bool isCurrent = revision_ == revisions_.current();
    summary_->setHtml(inspectorPage(
        {*revision_, isCurrent ? *revisions_.sizedModel() : *revision_->model, item_, inspection_.costs(),
         inspection_.diagnosis(), tensor_.get(), attribute_, statistics_ ? &*statistics_ : nullptr,
         summary_->histogramSize(), showsAll_, origin_.found(), blocks_.get(),
         isCurrent ? &revisions_.measured() : nullptr,
         isCurrent && revisions_.measured().comparison ? inspection_.otherNode() : NodeId(), &weights_},
        theme));
    summary_->verticalScrollBar()->setValue(scrolled);
}

void InspectorPanel::saveTensor() {
    if (!has(Page::Values))
        return;
    if (saving_.busy()) {
        emit notices_.failed("Another tensor is still being written.");
        return;
    }
    const ModelPtr model = revision_->model;
    const Value* value = run_ ? &(*model)[std::get<ValueId>(item_)] : constantOf(*model, item_);
    QString name = shown(attribute_ != nullptr ? attribute_->name : value->name);
    name.replace(QRegularExpression(R"([^\w.-]+)"), "_").remove(QRegularExpression("^[._]+"));
    const auto write = [this, model, tensor = tensor_](const QString& path) {
        saving_.start([this, model, tensor, path](const Job& job) {
            const Result<void> written = saveNpy(*model, *tensor, toPath(path), job.control);
            const ElementType type = npyElementType(tensor->element);
            const QString widened =
                type == tensor->element ? "" : ", widened to " + toQt(elementTypeName(type));
            job.post([this, written, message = "Saved " + path + widened] {
                if (written)
                    emit notices_.mentioned(message);
                else
                    emit notices_.failed(asSentence(written.error().message));
            });
        });
    };
    askForFile(this,
               {FileChoice::Kind::Save,
                "Save Tensor",
                {"NumPy arrays (*.npy)"},
                (name.isEmpty() ? "tensor" : name.right(100)) + ".npy"},
               write);
}

} // namespace opscope
