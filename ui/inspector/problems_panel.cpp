#include "ui/inspector/problems_panel.h"

#include "core/io/load_model.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"
#include "ui/widgets/tables.h"

#include <QBoxLayout>
#include <QListWidget>

namespace opscope {
namespace {

constexpr std::size_t mostListed = 1000;

QString summaryOf(const Diagnosis& diagnosis) {
    const std::size_t count = diagnosis.problems.size();
    const auto errors = static_cast<std::size_t>(
        std::ranges::count(diagnosis.problems, Problem::Severity::Error, &Problem::severity));
    if (count == 0)
        return "No problems. ONNX " + toQt(onnxVersion()) + "'s checker accepts the model.";
    QStringList parts;
    if (errors > 0)
        parts << toQt(counted(errors, "error"));
    if (count > errors)
        parts << toQt(counted(count - errors, "warning"));
    if (count > mostListed)
        parts << toQt("the first " + groupedDigits(mostListed) + " are listed");
    return parts.join(" · ");
}

} // namespace

ProblemsPanel::ProblemsPanel(const Revisions& revisions, ViewSession& view, GraphSelection& selection,
                             const Inspection& inspection)
    : revisions_(revisions),
      view_(view),
      selection_(selection),
      inspection_(inspection),
      summary_(makeLabel("muted")),
      list_(makeEntryList("problems", "Problems")) {
    summary_->setObjectName("problemCount");
    summary_->setWordWrap(true);
    summary_->setContentsMargins(10, 8, 10, 8);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(summary_);
    layout->addWidget(list_, 1);
    setFocusProxy(list_);

    connect(&inspection, &Inspection::diagnosisChanged, this, &ProblemsPanel::refill);
    connect(list_, &QListWidget::itemSelectionChanged, this, [this] { goTo(list_->currentRow()); });
    connect(list_, &QListWidget::itemClicked, this, [this] { goTo(list_->currentRow()); });
}

void ProblemsPanel::refill() {
    const Diagnosis* diagnosis = inspection_.diagnosis();
    {
        const QSignalBlocker quiet(list_);
        list_->clear();
    }
    setLook(summary_, diagnosis != nullptr && !diagnosis->problems.empty() ? "summary" : "muted");
    summary_->setText(diagnosis != nullptr ? summaryOf(*diagnosis) : "Not checked yet.");
    const std::size_t count = diagnosis != nullptr ? diagnosis->problems.size() : 0;
    setWindowTitle(count > 0 ? QString("Problems (%1)").arg(count) : QString());
    if (diagnosis == nullptr)
        return;
    const Model& model = *revisions_.model();
    for (const Problem& problem :
         std::span(diagnosis->problems).first(std::min(diagnosis->problems.size(), mostListed))) {
        QString detail = problem.severity == Problem::Severity::Error ? "Error" : "Warning";
        if (problem.node || problem.value)
            detail += " at " +
                      (problem.node ? toQt(model.mention(problem.node)) : shown(model[problem.value].name));
        auto* item = new QListWidgetItem(asSentence(problem.message), list_);
        item->setData(DetailRole, detail);
        item->setData(Qt::AccessibleDescriptionRole, detail);
        item->setToolTip(plainToolTip(detail + "\n" + item->text()));
    }
}

void ProblemsPanel::goTo(int row) {
    if (inspection_.diagnosis() == nullptr || row < 0)
        return;
    const Problem& problem = inspection_.diagnosis()->problems.at(static_cast<std::size_t>(row));
    const Item place = problem.node ? Item(problem.node) : (problem.value ? Item(problem.value) : Item());
    selection_.choose(place);
    view_.reveal({place});
}

void ProblemsPanel::goToNext() {
    if (list_->count() == 0)
        return;
    list_->setCurrentRow(list_->selectedItems().isEmpty() ? 0 : (list_->currentRow() + 1) % list_->count());
    goTo(list_->currentRow());
}

} // namespace opscope
