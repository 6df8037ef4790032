#include "ui/panels/results_panel.h"

#include "ui/panels/looks.h"
#include "ui/render/strings.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QTabWidget>
#include <QTableView>
#include <QVBoxLayout>

namespace opscope {
namespace {

QTableView* makeTable(const char* name, QAbstractItemModel& model) {
    auto* table = new QTableView;
    table->setObjectName(name);
    table->setModel(&model);
    table->setFrameShape(QFrame::NoFrame);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 7);
    QHeaderView& header = *table->horizontalHeader();
    header.setStretchLastSection(true);
    header.setHighlightSections(false);
    header.setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    // Measuring every row would take longer than the query.
    constexpr int rowsMeasured = 40;
    header.setResizeContentsPrecision(rowsMeasured);
    header.setSectionResizeMode(QHeaderView::ResizeToContents);
    header.setMinimumSectionSize(32);
    return table;
}

void selectRow(QTableView& table, int row) {
    if (row < 0)
        table.selectionModel()->clear();
    else
        table.setCurrentIndex(table.model()->index(row, 0));
}

} // namespace

ResultsPanel::ResultsPanel(Session& session, GraphSelection& selection)
    : session_(session),
      selection_(selection),
      summary_(makeLabel("summary")),
      note_(makeLabel("muted")),
      tabs_(new QTabWidget),
      opsetView_(makeTable("opsetView", opset_)),
      pathsView_(makeTable("pathsView", paths_)) {
    summary_->setObjectName("summary");
    note_->setObjectName("resultNote");
    for (QLabel* label : {summary_, note_}) {
        label->setWordWrap(true);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    tabs_->setDocumentMode(true);
    tabs_->addTab(opsetView_, "Operators");
    tabs_->addTab(buildPathsPage(), "Paths");

    auto* head = new QVBoxLayout;
    head->setContentsMargins(10, 6, 10, 4);
    head->setSpacing(6);
    head->addWidget(summary_);
    head->addWidget(note_);
    head->addWidget(buildStepper());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(head);
    layout->addWidget(tabs_, 1);
    layout->addStretch();

    connectOperators();
    connect(&session.match, &MatchSession::detailsChanged, this, &ResultsPanel::showSummary);
    connect(&session.match.jobs(), &JobRunner::busyChanged, this, &ResultsPanel::showSummary);
    connect(&session.query, &QuerySession::textChanged, this, &ResultsPanel::showSummary);
    connect(&session.match, &MatchSession::pickChanged, this, &ResultsPanel::showPick);
    connect(&paths_, &QAbstractItemModel::modelReset, this, &ResultsPanel::showPick);
    showSummary();
}

void ResultsPanel::connectOperators() {
    opsetView_->sortByColumn(OpsetModel::IdColumn, Qt::AscendingOrder);
    opsetView_->setSortingEnabled(true);
    const auto choose = [this](const QModelIndex& index) {
        if (isMirroring_ || !index.isValid())
            return;
        const NodeId node = opset_.nodeAt(index.row());
        selection_.choose(node);
        session_.view.reveal({node});
    };
    connect(opsetView_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [choose](const QItemSelection& selected) { choose(selected.indexes().value(0)); });
    connect(opsetView_, &QAbstractItemView::clicked, this, choose);
    connect(&selection_, &GraphSelection::changed, this, &ResultsPanel::showSelection);
    connect(&opset_, &QAbstractItemModel::modelReset, this, &ResultsPanel::showSelection);
}

QWidget* ResultsPanel::buildStepper() {
    QToolButton* previous = makeButton("segment", "previousPath", "‹", "Previous path (Shift+F3)");
    QToolButton* next = makeButton("segment", "nextPath", "›", "Next path (F3)");
    allPaths_ = makeButton("link", "allPaths", "Show All", "Light all paths again (Esc)");
    pathNumber_ = new QLineEdit;
    pathNumber_->setObjectName("pathNumber");
    pathNumber_->setAccessibleName("Go to path number");
    pathNumber_->setProperty("look", "value");
    pathNumber_->setPlaceholderText("all, or a number");
    pathNumber_->setAlignment(Qt::AlignCenter);
    pathNumber_->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9, ]*"), pathNumber_));

    connect(previous, &QToolButton::clicked, this, [this] { stepPath(false); });
    connect(next, &QToolButton::clicked, this, [this] { stepPath(true); });
    connect(allPaths_, &QToolButton::clicked, this, [this] { session_.match.setPick(std::nullopt); });
    connect(pathNumber_, &QLineEdit::returnPressed, this, [this] {
        if (const std::optional<BigCount> number = BigCount::parse(pathNumber_->text().toStdString()))
            paths_.goTo(*number - 1);
        else
            session_.match.setPick(std::nullopt);
    });

    stepper_ = new QWidget;
    auto* layout = new QHBoxLayout(stepper_);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(makeLabel("muted", "Path"));
    layout->addWidget(previous);
    layout->addWidget(pathNumber_, 1);
    layout->addWidget(next);
    layout->addWidget(allPaths_);
    return stepper_;
}

QWidget* ResultsPanel::buildPathsPage() {
    QToolButton* earlier = makeButton("link", "earlierPage", "‹ Earlier", "The page before");
    QToolButton* later = makeButton("link", "laterPage", "Later ›", "The page after");
    pageLabel_ = makeLabel("muted");
    pageLabel_->setAlignment(Qt::AlignCenter);
    pageLabel_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(earlier, &QToolButton::clicked, this, [this] { paths_.turnPage(false); });
    connect(later, &QToolButton::clicked, this, [this] { paths_.turnPage(true); });
    connect(pathsView_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) {
                if (!isMirroring_ && !selected.isEmpty())
                    paths_.goTo(paths_.firstNumber() + static_cast<std::uint64_t>(selected.front().top()));
            });

    pager_ = new QWidget;
    auto* row = new QHBoxLayout(pager_);
    row->setContentsMargins(4, 2, 4, 2);
    row->addWidget(earlier);
    row->addWidget(pageLabel_, 1);
    row->addWidget(later);
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(pathsView_);
    layout->addWidget(pager_);
    return page;
}

void ResultsPanel::showSummary() {
    MatchSession& match = session_.match;
    const std::shared_ptr<const PathIndex>& index = match.pathIndex();
    QString summary = match.answer() || !match.whyNothing().isEmpty() ? "No match" : "";
    QString note = summary.isEmpty()
                       ? "Pick a Start on the left, or right-click a node. Matches light up as you go."
                       : match.whyNothing();
    if (match.hasMatches()) {
        summary = toQt(counted(match.answer()->nodes().size(), "operator"));
        if (index)
            summary += " · " + toQt(index->count().brief()) + (index->count() == 1 ? " path" : " paths");
        else if (match.jobs().busy())
            summary += " · counting paths…";
    }
    if (match.isStale() && match.answer())
        note = session_.query.error() ? "The query is unfinished; this is the last result."
                                      : "The query was cancelled; this is the last result.";
    summary_->setText(summary);
    summary_->setToolTip(
        index ? "Exactly " + toQt(groupedDigits(index->count().digits())).replace(',', ",\u200b") : "");
    summary_->setHidden(summary.isEmpty());
    note_->setText(note);
    note_->setHidden(note.isEmpty());
    tabs_->setVisible(match.hasMatches());
    stepper_->setVisible(match.hasMatches());
    showPick();
}

void ResultsPanel::showPick() {
    const QScopedValueRollback mirroring(isMirroring_, true);
    const std::optional<Pick>& path = session_.match.pick();
    const std::shared_ptr<const PathIndex>& index = session_.match.pathIndex();
    pathNumber_->setText(path ? toQt((path->number + 1).digits()) : "");
    allPaths_->setEnabled(path.has_value());
    selectRow(*pathsView_, paths_.currentRow());
    pager_->setVisible(index && index->count() > PathsModel::pageSize);
    const auto numberAt = [&](int row) {
        return paths_.index(row, PathsModel::NumberColumn).data().toString();
    };
    pageLabel_->setText(numberAt(0) + " – " + numberAt(paths_.rowCount() - 1));
}

void ResultsPanel::showSelection() {
    const QScopedValueRollback mirroring(isMirroring_, true);
    const Item item = selection_.currentItem();
    selectRow(*opsetView_, std::holds_alternative<NodeId>(item) ? opset_.rowOf(std::get<NodeId>(item)) : -1);
}

} // namespace opscope
