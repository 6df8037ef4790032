#include "ui/results/results_panel.h"

#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include "core/report/text_report.h"
#include "ui/results/misses_page.h"
#include "ui/results/reach_list.h"
#include "ui/widgets/tables.h"
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QScopedValueRollback>
#include <QTabWidget>
#include <QTableView>
#include <QVBoxLayout>

namespace opscope {
namespace {

enum Tab : std::uint8_t { MatchesTab, OperatorsTab, PathsTab, MissesTab };

} // namespace

ResultsPanel::ResultsPanel(Document& document)
    : query_(document.query),
      match_(document.match),
      view_(document.view),
      misses_(document.misses),
      selection_(document.selection),
      summary_(makeLabel("summary")),
      note_(makeLabel("muted")),
      tabs_(new QTabWidget),
      matchesView_(makeTable("matchesView", "Matches", matches_)),
      opsetView_(makeTable("opsetView", "Matched operators", opset_)),
      pathsView_(makeTable("pathsView", "Paths", paths_)) {
    summary_->setObjectName("summary");
    note_->setObjectName("resultNote");
    for (QLabel* label : {summary_, note_}) {
        label->setWordWrap(true);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    tabs_->setDocumentMode(true);
    tabs_->setObjectName("resultTabs");
    tabs_->addTab(matchesView_, "Matches");
    tabs_->addTab(opsetView_, "Operators");
    tabs_->addTab(buildPathsPage(), "Paths");
    tabs_->addTab(new MissesPage(document.revisions, query_, match_, misses_), "Near misses");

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
    layout->addWidget(new ReachList(document), 1);
    layout->addWidget(tabs_, 1);
    layout->addStretch();

    connectOperators();
    offerMenus();
    document.activities.watch(opset_.jobs(), "Filling in the columns");
    connect(matchesView_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) {
                if (!isMirroring_ && !selected.isEmpty())
                    match_.pickMatch(matches_.matchAt(selected.front().top()));
            });
    connect(&match_, &MatchSession::answerChanged, this, &ResultsPanel::showTabs);
    connect(&misses_, &MissSession::changed, this, &ResultsPanel::showMissCount);
    connect(&misses_, &MissSession::asked, this, [this] { tabs_->setCurrentIndex(MissesTab); });
    connect(tabs_, &QTabWidget::tabBarClicked, this, [this](int tab) {
        prefersMisses_ = tab == MissesTab;
        if (!prefersMisses_)
            misses_.show(std::nullopt);
    });
    connect(&match_, &MatchSession::detailsChanged, this, &ResultsPanel::showSummary);
    connect(&match_.jobs(), &JobRunner::busyChanged, this, &ResultsPanel::showSummary);
    connect(&query_, &QuerySession::textChanged, this, &ResultsPanel::showSummary);
    connect(&match_, &MatchSession::pickChanged, this, &ResultsPanel::showPick);
    connect(&paths_, &QAbstractItemModel::modelReset, this, &ResultsPanel::showPick);
    showSummary();
}

void ResultsPanel::offerMenus() {
    for (QTableView* table : {matchesView_, opsetView_, pathsView_}) {
        table->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(table, &QWidget::customContextMenuRequested, this, [this, table](const QPoint& at) {
            const QModelIndex index = table->indexAt(at);
            table->setFocus();
            if (index.isValid())
                table->selectRow(index.row());
            emit menuRequested(table == opsetView_ && index.isValid(), table->viewport()->mapToGlobal(at));
        });
    }
    QHeaderView* header = opsetView_->horizontalHeader();
    header->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(header, &QWidget::customContextMenuRequested, this,
            [this, header](const QPoint& at) { chooseColumns(header->mapToGlobal(at)); });
}

void ResultsPanel::chooseColumns(const QPoint& onScreen) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setToolTipsVisible(true);
    for (const FieldInfo* field : OpsetModel::offeredFields()) {
        QAction* entry = menu->addAction(toQt(field->name), this, [this, field] {
            // The columns move, so the one that was sorted by may be another now.
            if (opsetView_->horizontalHeader()->sortIndicatorSection() >= OpsetModel::FirstFieldColumn)
                opsetView_->sortByColumn(OpsetModel::IdColumn, Qt::AscendingOrder);
            opset_.toggleField(*field);
        });
        entry->setToolTip(asSentence(field->help));
        entry->setCheckable(true);
        entry->setChecked(opset_.showsField(*field));
    }
    menu->popup(onScreen);
}

void ResultsPanel::connectOperators() {
    opsetView_->sortByColumn(OpsetModel::IdColumn, Qt::AscendingOrder);
    opsetView_->setSortingEnabled(true);
    const auto choose = [this](const QModelIndex& index) {
        if (isMirroring_ || !index.isValid())
            return;
        const NodeId node = opset_.nodeAt(index.row());
        selection_.choose(node);
        view_.reveal({node});
    };
    connect(opsetView_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [choose](const QItemSelection& selected) { choose(selected.indexes().value(0)); });
    connect(opsetView_, &QAbstractItemView::clicked, this, choose);
    connect(&selection_, &GraphSelection::changed, this, &ResultsPanel::showSelection);
    connect(&opset_, &QAbstractItemModel::modelReset, this, &ResultsPanel::showSelection);
}

QWidget* ResultsPanel::buildStepper() {
    QToolButton* previous = makeButton("segment", "previousPath", "‹", "Previous (Shift+F3)");
    QToolButton* next = makeButton("segment", "nextPath", "›", "Next (F3)");
    allPaths_ = makeButton("link", "allPaths", "Show All", "Light them all again (Esc)");
    pathNumber_ = new QLineEdit;
    pathNumber_->setObjectName("pathNumber");
    pathNumber_->setAccessibleName("Go to number");
    pathNumber_->setProperty("look", "value");
    pathNumber_->setPlaceholderText("all, or a number");
    pathNumber_->setAlignment(Qt::AlignCenter);
    pathNumber_->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9, ]*"), pathNumber_));

    connect(previous, &QToolButton::clicked, this, [this] { step(false); });
    connect(next, &QToolButton::clicked, this, [this] { step(true); });
    connect(allPaths_, &QToolButton::clicked, this, [this] { match_.setPick(std::nullopt); });
    connect(pathNumber_, &QLineEdit::returnPressed, this, [this] {
        if (const std::optional<BigCount> number = BigCount::parse(pathNumber_->text().toStdString()))
            goTo(*number - 1);
        else
            match_.setPick(std::nullopt);
    });

    stepper_ = new QWidget;
    auto* layout = new QHBoxLayout(stepper_);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    stepped_ = makeLabel("muted");
    layout->addWidget(stepped_);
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

void ResultsPanel::goTo(const BigCount& number) {
    if (matches_.rowCount() > 0)
        match_.pickMatch(number.atMost(match_.answer()->count()));
    else
        paths_.goTo(number);
}

void ResultsPanel::step(bool forward) {
    if (matches_.rowCount() == 0) {
        paths_.step(forward);
        return;
    }
    const std::size_t count = match_.answer()->count();
    const std::optional<Pick>& pick = match_.pick();
    const std::size_t current = pick ? pick->number.atMost(count) : (forward ? count - 1 : 0);
    goTo((current + (forward ? 1 : count - 1)) % count);
}

void ResultsPanel::showTabs() {
    const std::shared_ptr<const Answer>& answer = match_.answer();
    if (!answer)
        return;
    const bool hasAny = answer->count() > 0;
    const bool isWalk = answer->walk() != nullptr;
    const bool hadMatchesTab = tabs_->isTabVisible(MatchesTab);
    const int before = tabs_->currentIndex();
    tabs_->setTabVisible(MatchesTab, hasAny && answer->matches() != nullptr);
    tabs_->setTabVisible(OperatorsTab, hasAny);
    tabs_->setTabVisible(PathsTab, hasAny && isWalk);
    opsetView_->setColumnHidden(OpsetModel::RoleColumn, answer->matches() != nullptr);
    stepped_->setText(isWalk ? "Path" : (answer->kind() == QueryKind::Repeat ? "Chain" : "Match"));

    const Tab first = tabs_->isTabVisible(MatchesTab) ? MatchesTab : OperatorsTab;
    if (!hasAny || prefersMisses_ || misses_.node())
        tabs_->setCurrentIndex(MissesTab);
    else if (before == MissesTab || !tabs_->isTabVisible(before) || (first == MatchesTab && !hadMatchesTab))
        tabs_->setCurrentIndex(first);
    else
        tabs_->setCurrentIndex(before);
}

void ResultsPanel::showMissCount() {
    const std::optional<Explanation>& found = misses_.explanation();
    const bool isCounted = found && found->total > 0 && !misses_.node();
    tabs_->setTabText(MissesTab,
                      isCounted ? "Near misses · " + toQt(groupedDigits(found->total)) : "Near misses");
}

void ResultsPanel::showSummary() {
    const std::shared_ptr<const PathIndex>& index = match_.pathIndex();
    QString summary = match_.answer() || !match_.whyNothing().isEmpty() ? "No match" : "";
    QString note = summary.isEmpty()
                       ? "Build a pattern on the left, pick one from the Library, or right-click a node."
                       : match_.whyNothing();
    if (match_.answer() && !match_.answer()->complete())
        summary = "No match found";
    const Cone* cone = match_.answer() ? match_.answer()->cone() : nullptr;
    if (match_.hasMatches() || (cone != nullptr && !cone->values.empty())) {
        summary = toQt(countText(*match_.answer()));
        if (match_.answer()->matches() != nullptr)
            summary += " · " + toQt(counted(match_.answer()->nodes().size(), "operator"));
        else if (index)
            summary += " · " + toQt(index->count().brief()) + (index->count() == 1 ? " path" : " paths");
        else if (match_.jobs().busy() && match_.answer()->walk() != nullptr)
            summary += " · counting paths…";
    }
    const bool isCutShort = match_.answer() && !match_.answer()->complete();
    setLook(note_, isCutShort ? "warning" : "muted");
    if (isCutShort)
        note = asSentence(match_.answer()->whyIncomplete());
    if (match_.isStale() && match_.answer())
        note = query_.error() ? "The query is unfinished; this is the last result."
                              : "The query was cancelled; this is the last result.";
    summary_->setText(summary);
    summary_->setToolTip(
        index ? "Exactly " + toQt(groupedDigits(index->count().digits())).replace(',', ",\u200b") : "");
    summary_->setHidden(summary.isEmpty());
    note_->setText(note);
    note_->setHidden(note.isEmpty());
    tabs_->setVisible(match_.answer() != nullptr);
    stepper_->setVisible(match_.hasMatches() && match_.answer()->cone() == nullptr);
    showPick();
}

void ResultsPanel::showPick() {
    const QScopedValueRollback mirroring(isMirroring_, true);
    const std::optional<Pick>& path = match_.pick();
    const std::shared_ptr<const PathIndex>& index = match_.pathIndex();
    pathNumber_->setText(path ? toQt((path->number + 1).digits()) : "");
    allPaths_->setEnabled(path.has_value());
    selectRow(*pathsView_, paths_.currentRow());
    if (!path || matches_.rowCount() == 0) {
        selectRow(*matchesView_, -1);
    } else {
        // Any cell of the chain will do.
        const std::size_t picked = path->number.atMost(match_.answer()->count());
        const QModelIndexList rows = matchesView_->selectionModel()->selectedRows();
        if (rows.isEmpty() || matches_.matchAt(rows.front().row()) != picked)
            selectRow(*matchesView_, matches_.firstRowOf(picked));
    }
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
