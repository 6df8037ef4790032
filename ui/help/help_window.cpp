#include "ui/help/help_window.h"

#include "ui/help/examples.h"
#include "ui/help/manual_view.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"
#include "ui/widgets/tables.h"
#include "ui/workspace/appearance.h"

#include <QDesktopServices>
#include <QListWidget>
#include <QScreen>
#include <QScrollBar>
#include <QShortcut>
#include <QVBoxLayout>

namespace opscope {

HelpWindow::HelpWindow(std::vector<ManualPage> pages, const Workspace& workspace, QWidget* parent)
    : QWidget(parent, Qt::Window),
      pages_(std::move(pages)),
      workspace_(workspace),
      view_(new ManualView(pages_)) {
    setObjectName("helpWindow");
    setWindowTitle("Opscope Help");
    auto* page = new QVBoxLayout;
    page->addWidget(buildBar());
    page->addWidget(view_, 1);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(buildSide());
    layout->addLayout(page, 1);
    resize(QSize(1060, 760).boundedTo(screen()->availableSize() * 0.9));

    connect(view_, &ManualView::linkChosen, this, &HelpWindow::follow);
    connect(&workspace, &Workspace::themeChanged, this, &HelpWindow::showTheme);
    new QShortcut(QKeySequence::Find, this, this, [this] {
        search_->setFocus();
        search_->selectAll();
    });
    new QShortcut(Qt::Key_F3, this, view_, &ManualView::goToNextMark);
    new QShortcut(QKeySequence("Ctrl+W"), this, this, &QWidget::close);
    new QShortcut(Qt::Key_Escape, this, this, [this] {
        if (search_->text().isEmpty())
            close();
        search_->clear();
    });
    fillList();
    showTheme();
}

QWidget* HelpWindow::buildSide() {
    search_ = new QLineEdit;
    search_->setObjectName("helpSearch");
    search_->setProperty("look", "value");
    search_->setPlaceholderText("Search the manual   Ctrl+F");
    search_->setAccessibleName("Search the manual");
    search_->setClearButtonEnabled(true);
    tally_ = makeLabel("muted");
    tally_->setObjectName("helpTally");
    list_ = makeEntryList("helpList", "Pages of the manual, or the sections that a search has found");
    list_->setTextElideMode(Qt::ElideRight);
    auto* top = new QVBoxLayout;
    top->setContentsMargins(10, 10, 10, 8);
    top->setSpacing(6);
    top->addWidget(search_);
    top->addWidget(tally_);
    auto* side = new QFrame;
    side->setObjectName("helpSide");
    side->setFixedWidth(32 * fontMetrics().horizontalAdvance('0') + 20);
    auto* layout = new QVBoxLayout(side);
    layout->setContentsMargins(0, 0, 1, 0);
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(list_, 1);

    connect(search_, &QLineEdit::textChanged, this, &HelpWindow::fillList);
    connect(search_, &QLineEdit::returnPressed, this, [this] {
        if (list_->count() > 0 && !searchedWords().isEmpty())
            list_->setCurrentRow((list_->currentRow() + 1) % list_->count());
    });
    connect(list_, &QListWidget::currentRowChanged, this, &HelpWindow::choose);
    return side;
}

QWidget* HelpWindow::buildBar() {
    back_ = makeButton("tool", "helpBack", {}, "Back (Alt+Left)");
    back_->setShortcut(QKeySequence("Alt+Left"));
    forward_ = makeButton("tool", "helpForward", {}, "Forward (Alt+Right)");
    forward_->setShortcut(QKeySequence("Alt+Right"));
    title_ = makeLabel("summary");
    title_->setObjectName("helpTitle");
    auto* bar = new QFrame;
    bar->setObjectName("helpBar");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(16, 6, 16, 6);
    row->setSpacing(2);
    row->addWidget(back_);
    row->addWidget(forward_);
    row->addSpacing(10);
    row->addWidget(title_, 1);
    connect(back_, &QToolButton::clicked, this, [this] { revisit(visit_ - 1); });
    connect(forward_, &QToolButton::clicked, this, [this] { revisit(visit_ + 1); });
    return bar;
}

QStringList HelpWindow::searchedWords() const {
    // One letter is on every line.
    const QString text = search_->text().simplified();
    return text.size() < 2 ? QStringList() : text.split(' ');
}

void HelpWindow::fillList() {
    const QSignalBlocker quiet(list_);
    const QStringList words = searchedWords();
    list_->clear();
    listed_.clear();
    if (words.isEmpty()) {
        for (const ManualPage& page : pages_) {
            list_->addItem(page.title);
            listed_.push_back({page.path});
            if (!visits_.empty() && place().path == page.path)
                list_->setCurrentRow(list_->count() - 1);
        }
    } else {
        for (const ManualHit& hit : searchManual(pages_, words)) {
            (new QListWidgetItem(hit.heading, list_))->setData(DetailRole, hit.excerpt);
            listed_.push_back(hit.place);
        }
    }
    tally_->setText(listed_.empty() ? "No section has these words."
                                    : toQt(counted(listed_.size(), "section")));
    tally_->setHidden(words.isEmpty());
    view_->mark(words, workspace_.theme());
}

void HelpWindow::choose(int row) {
    if (row < 0)
        return;
    goTo(listed_[static_cast<std::size_t>(row)]);
    view_->goToNextMark();
}

void HelpWindow::present(const ManualPlace& place) {
    search_->clear();
    // An anchor's place is known only once the page has its width.
    setWindowState(windowState() & ~Qt::WindowMinimized);
    show();
    goTo(place);
    view_->setFocus();
    raise();
    activateWindow();
}

void HelpWindow::follow(const QString& link) {
    if (link.startsWith(exampleScheme))
        emit exampleChosen(queryOfExample(link));
    else if (link.startsWith("https://"))
        QDesktopServices::openUrl(link);
    else
        goTo(placeOfLink(place().path, link));
}

void HelpWindow::goTo(const ManualPlace& place) {
    if (std::ranges::count(pages_, place.path, &ManualPage::path) == 0)
        return;
    if (!visits_.empty())
        visits_.resize(visit_ + 1);
    visits_.push_back({place});
    revisit(visits_.size() - 1);
}

void HelpWindow::revisit(std::size_t visit) {
    if (visit != visit_)
        visits_[visit_].scrolled = view_->verticalScrollBar()->value();
    visit_ = visit;
    showVisit();
}

void HelpWindow::showVisit() {
    const auto page = std::ranges::find(pages_, place().path, &ManualPage::path);
    view_->showPage(*page, workspace_.theme());
    view_->mark(searchedWords(), workspace_.theme());
    if (const std::optional<int> scrolled = visits_[visit_].scrolled)
        view_->scrollTo(*scrolled);
    else
        view_->goToAnchor(place().anchor);
    title_->setText(page->title);
    back_->setEnabled(visit_ > 0);
    forward_->setEnabled(visit_ + 1 < visits_.size());
    if (searchedWords().isEmpty()) {
        const QSignalBlocker quiet(list_);
        list_->setCurrentRow(static_cast<int>(page - pages_.begin()));
    }
}

void HelpWindow::showTheme() {
    back_->setIcon(themedIcon("back", workspace_.theme()));
    forward_->setIcon(themedIcon("forward", workspace_.theme()));
    if (visits_.empty())
        return;
    visits_[visit_].scrolled = view_->verticalScrollBar()->value();
    showVisit();
}

} // namespace opscope
