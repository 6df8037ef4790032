#include "ui/results/results_panel.h"

#include "core/report/text_report.h"
#include "ui/render/strings.h"
#include "ui/results/alike_bar.h"
#include "ui/results/filter_bar.h"
#include "ui/results/misses_page.h"
#include "ui/results/reach_list.h"
#include "ui/widgets/looks.h"

#include <QTabWidget>
#include <QVBoxLayout>

#include <set>

namespace opscope {
namespace {

/// The first three are in the order of ResultKind.
enum Tab : std::uint8_t { MatchesTab, OperatorsTab, PathsTab, MissesTab };

} // namespace

ResultsPanel::ResultsPanel(Document& document)
    : query_(document.query),
      match_(document.match),
      misses_(document.misses),
      pages_(document),
      summary_(makeLabel("summary")),
      allAlike_(makeLabel("muted", "all alike")),
      note_(makeLabel("muted")),
      tabs_(new QTabWidget),
      filter_(new FilterBar(match_, pages_)) {
    tabs_->setDocumentMode(true);
    tabs_->setObjectName("resultTabs");
    // Less than its pages ask for, or one more row above it would move a lesson's buttons.
    tabs_->setMinimumHeight(7 * fontMetrics().lineSpacing());
    tabs_->addTab(&pages_[ResultKind::Matches], "Matches");
    tabs_->addTab(&pages_[ResultKind::Operators], "Operators");
    tabs_->addTab(buildPathsPage(), "Paths");
    tabs_->addTab(new MissesPage(document.revisions, query_, match_, misses_), "Near misses");

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(buildHead());
    layout->addWidget(new ReachList(document), 1);
    layout->addWidget(tabs_, 1);
    layout->addStretch();

    offerMenus();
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
    connect(&pages_.gathering(), &Gathering::finished, this, &ResultsPanel::showPick);
    connect(&pages_[ResultKind::Paths], &ListingView::listed, this, &ResultsPanel::showPager);
    // The tabs outlive the pages.
    connect(tabs_, &QTabWidget::currentChanged, &pages_, [this] { emit rowsChanged(); });
    showSummary();
}

QLayout* ResultsPanel::buildHead() {
    summary_->setObjectName("summary");
    note_->setObjectName("resultNote");
    for (QLabel* label : {summary_, note_}) {
        label->setWordWrap(true);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    allAlike_->setObjectName("allAlike");
    allAlike_->setToolTip("They all have the same operators, wired in the same way.");
    allPaths_ = makeButton("link", "allPaths", "Show All", "Light them all again (Esc)");
    // The line is as high with the button as without.
    summary_->setMinimumHeight(allPaths_->sizeHint().height());
    connect(allPaths_, &QToolButton::clicked, this, [this] { match_.setPick(std::nullopt); });

    auto* counts = new QHBoxLayout;
    counts->addWidget(summary_, 1);
    counts->addWidget(allAlike_);
    counts->addWidget(allPaths_);
    auto* controls = new QHBoxLayout;
    controls->setSpacing(10);
    controls->addWidget(filter_, 1);
    controls->addWidget(buildStepper());
    auto* head = new QVBoxLayout;
    head->setContentsMargins(10, 2, 10, 2);
    head->setSpacing(4);
    head->addLayout(counts);
    head->addWidget(note_);
    head->addWidget(new AlikeBar(match_, pages_));
    head->addLayout(controls);
    return head;
}

void ResultsPanel::offerMenus() {
    for (const ResultKind kind : {ResultKind::Matches, ResultKind::Operators, ResultKind::Paths}) {
        connect(&pages_[kind], &ListingView::listed, this, &ResultsPanel::rowsChanged);
        connect(&pages_[kind], &ListingView::menuRequested, this, [this, kind](const QPoint& onScreen) {
            emit menuRequested(kind == ResultKind::Operators && pages_[kind].selectedRows().size() == 1,
                               onScreen);
        });
    }
    QToolButton* more = makeButton("quiet", "resultMenu", "···", "Choose columns, copy or export the rows");
    connect(more, &QToolButton::clicked, this,
            [this, more] { emit menuRequested(false, more->mapToGlobal(more->rect().bottomLeft())); });
    auto* corner = new QWidget;
    auto* inset = new QHBoxLayout(corner);
    inset->setContentsMargins(0, 0, 6, 5);
    inset->addWidget(more);
    tabs_->setCornerWidget(corner);
}

QWidget* ResultsPanel::buildStepper() {
    QToolButton* previous = makeButton("segment", "previousPath", "‹", "Previous (Shift+F3)");
    QToolButton* next = makeButton("segment", "nextPath", "›", "Next (F3)");
    pathNumber_ = new QLineEdit;
    pathNumber_->setObjectName("pathNumber");
    pathNumber_->setAccessibleName("Go to number");
    pathNumber_->setToolTip("Type a number to go there");
    pathNumber_->setProperty("look", "value");
    pathNumber_->setAlignment(Qt::AlignCenter);
    pathNumber_->setFixedWidth(fontMetrics().horizontalAdvance("Match #") + 20);
    pathNumber_->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9, ]*"), pathNumber_));

    connect(previous, &QToolButton::clicked, this, [this] { step(false); });
    connect(next, &QToolButton::clicked, this, [this] { step(true); });
    connect(pathNumber_, &QLineEdit::returnPressed, this, [this] {
        if (const std::optional<BigCount> number = BigCount::parse(pathNumber_->text().toStdString()))
            pages_.goTo(*number - 1);
        else
            match_.setPick(std::nullopt);
    });

    stepper_ = new QWidget;
    auto* layout = new QHBoxLayout(stepper_);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(previous);
    layout->addWidget(pathNumber_);
    layout->addWidget(next);
    return stepper_;
}

QWidget* ResultsPanel::buildPathsPage() {
    QToolButton* earlier = makeButton("link", "earlierPage", "‹ Earlier", "The page before");
    QToolButton* later = makeButton("link", "laterPage", "Later ›", "The page after");
    pageLabel_ = makeLabel("muted");
    pageLabel_->setAlignment(Qt::AlignCenter);
    pageLabel_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(earlier, &QToolButton::clicked, this, [this] { pages_.pager().turnPage(false); });
    connect(later, &QToolButton::clicked, this, [this] { pages_.pager().turnPage(true); });

    pager_ = new QWidget;
    pager_->hide();
    auto* row = new QHBoxLayout(pager_);
    row->setContentsMargins(4, 2, 4, 2);
    row->addWidget(earlier);
    row->addWidget(pageLabel_, 1);
    row->addWidget(later);
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(&pages_[ResultKind::Paths]);
    layout->addWidget(pager_);
    return page;
}

std::optional<ResultKind> ResultsPanel::kindInFront() const {
    return tabs_->currentIndex() == MissesTab ? std::nullopt
                                              : std::optional(static_cast<ResultKind>(tabs_->currentIndex()));
}

bool ResultsPanel::hasRows() const {
    return kindInFront() && pages_[*kindInFront()].listing();
}

void ResultsPanel::focusFilter() {
    filter_->focusWords();
}

void ResultsPanel::chooseColumns() {
    pages_[*kindInFront()].chooseColumns();
}

std::vector<std::vector<NodeId>> ResultsPanel::selectedNodeLists() const {
    if (!hasRows())
        return {};
    const ListingView& view = pages_[*kindInFront()];
    const std::shared_ptr<const Listing> listing = view.listing();
    std::set<std::size_t> seen;
    std::vector<std::vector<NodeId>> lists;
    for (const std::size_t row : view.selectedRows()) {
        if (std::vector<NodeId> nodes = listing->table.nodesOf(row);
            !nodes.empty() && seen.insert(listing->table.entryOf(row)).second)
            lists.push_back(std::move(nodes));
    }
    return lists;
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
    pathNumber_->setPlaceholderText(isWalk ? "Path #"
                                           : (answer->kind() == QueryKind::Repeat ? "Chain #" : "Match #"));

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
        note = QString("The query %1; this is the last result.")
                   .arg(!query_.error() ? "was cancelled"
                                        : (query_.isUnfinished() ? "is unfinished" : "has an error"));
    summary_->setText(summary);
    summary_->setToolTip(
        index ? "Exactly " + toQt(groupedDigits(index->count().digits())).replace(',', ",\u200b") : "");
    summary_->setHidden(summary.isEmpty());
    note_->setText(note);
    note_->setHidden(note.isEmpty());
    tabs_->setVisible(match_.answer() != nullptr);
    filter_->setVisible(match_.hasMatches());
    stepper_->setVisible(match_.hasMatches() && match_.answer()->cone() == nullptr);
    showPick();
}

void ResultsPanel::showPick() {
    const std::optional<Pick>& pick = match_.pick();
    pathNumber_->setText(pick ? toQt((pick->number + 1).digits()) : "");
    allPaths_->setVisible(pick.has_value());
    const std::shared_ptr<const Gathered>& gathered = pages_.gathering().gathered();
    // It stays while the next answer is compared, so that it does not blink with each key.
    if (gathered || !match_.hasMatches())
        areAllAlike_ =
            gathered && gathered->groups.size() == 1 && gathered->groups.front().members.size() > 1;
    allAlike_->setVisible(areAllAlike_ && !pick);
}

void ResultsPanel::showPager() {
    const std::shared_ptr<const Listing> listing = pages_[ResultKind::Paths].listing();
    const bool isPaged = listing && listing->request.sheet && !listing->rows.empty() &&
                         match_.pathIndex()->count() > PathPager::pageSize;
    pager_->setVisible(isPaged);
    if (isPaged)
        pageLabel_->setText(briefNumber(listing->columns.front().whole.front()) + " – " +
                            briefNumber(listing->columns.front().whole.back()));
}

} // namespace opscope
