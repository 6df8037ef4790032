#include "ui/shell/shell.h"

#include "ui/shell/frame_commands.h"
#include "ui/shell/progress_strip.h"
#include "ui/shell/tabs.h"
#include "ui/widgets/banner.h"

#include <QCloseEvent>
#include <QDialog>
#include <QDockWidget>
#include <QFileInfo>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>
#include <QUrl>
#include <QVBoxLayout>

namespace opscope {
namespace {

constexpr int messageMilliseconds = 8000;

QStringList localFiles(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            paths.push_back(url.toLocalFile());
    }
    return paths;
}

} // namespace

Shell::Shell(Workspace& workspace, std::vector<Feature> features)
    : workspace_(workspace),
      features_(std::move(features)),
      commands_(*this, [this]() -> Document& { return document(); }),
      docks_(*this, workspace.preferences().windowState),
      tabs_(new Tabs),
      column_(new QVBoxLayout),
      centre_(new QStackedWidget),
      progress_(new ProgressStrip) {
    setAcceptDrops(true);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    setCentralWidget(new QWidget);
    centralWidget()->setLayout(column_);
    column_->setContentsMargins({});
    column_->setSpacing(0);
    column_->addWidget(tabs_);
    column_->addWidget(centre_, 1);
    openFaults_ = &addBanner();
    centre_->addWidget(makeStack([this](Document& document) { return new TabPage(document, *this); }));
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(progress_);

    addFrameCommands(*this);
    for (const Feature install : features_)
        install(*this);
    commands_.paintIcons(workspace.theme());
    connect(&workspace, &Workspace::themeChanged, this, [this] { commands_.paintIcons(workspace_.theme()); });
    connect(&workspace, &Workspace::preferencesChanged, &commands_, &Commands::refresh);
    connect(tabs_, &Tabs::currentChanged, this, &Shell::showCurrent);
    connect(tabs_, &Tabs::closeRequested, this, &Shell::closeTab);
    addDocument();
    showCurrent();
    if (!restoreGeometry(workspace.preferences().windowGeometry))
        resize(QSize(1500, 940).boundedTo(screen()->availableSize()));
}

// The documents' widgets refer to the members, which would go first.
Shell::~Shell() {
    hide();
    disconnect(tabs_, nullptr, this, nullptr);
    disconnect(&workspace_, nullptr, &commands_, nullptr);
    for (const QPointer<Document>& document : owned_) {
        if (!document.isNull())
            disconnect(document, nullptr, nullptr, nullptr);
    }
    for (const QPointer<Document>& document : owned_)
        delete document.data();
}

Document& Shell::document() const {
    return tabs_->current();
}

QWidget* Shell::makeStack(const std::function<QWidget*(Document&)>& make) {
    auto* stack = new QStackedWidget;
    forEachDocument([this, stack, make](Document& document) {
        QWidget* widget = &document.add(make(document));
        stack->addWidget(widget);
        connect(this, &Shell::currentChanged, widget, [stack, widget, &document](const Document& current) {
            if (&current == &document)
                stack->setCurrentWidget(widget);
        });
    });
    return stack;
}

void Shell::addPanel(const Panel& panel) {
    auto* stack = static_cast<QStackedWidget*>(makeStack([panel](Document& document) {
        QWidget* widget = panel.make(document);
        widget->setEnabled(false);
        connect(&document.revisions, &Revisions::changed, widget, [widget] { widget->setEnabled(true); });
        return widget;
    }));
    QDockWidget* dock = &docks_.add(panel.id, panel.title, panel.side, stack);
    const auto showTitle = [dock, stack, usual = panel.title] {
        const QString own = stack->currentWidget() != nullptr ? stack->currentWidget()->windowTitle() : "";
        dock->setWindowTitle(own.isEmpty() ? usual : own);
    };
    connect(stack, &QStackedWidget::currentChanged, dock, showTitle);
    // A dock behind another's tab still counts as visible to Qt, so only its signal tells.
    const auto isInSight = std::make_shared<bool>(false);
    connect(dock, &QDockWidget::visibilityChanged, dock, [isInSight](bool visible) { *isInSight = visible; });
    forEachDocument([=, this](Document& document) {
        QWidget* widget = stack->widget(stack->count() - 1);
        connect(widget, &QWidget::windowTitleChanged, dock, showTitle);
        if (!panel.onSight)
            return;
        const auto tell = [=, this, &document](bool isDockInSight) {
            panel.onSight(document, isDockInSight && shown_ == &document);
        };
        connect(dock, &QDockWidget::visibilityChanged, widget, tell);
        connect(this, &Shell::currentChanged, widget, [tell, isInSight] { tell(*isInSight); });
    });
    addPanelCommand(*this, *dock, panel.keys, [isInSight] { return *isInSight; });
}

void Shell::addToPage(Row row, const std::function<QWidget*(Document&)>& make) {
    forEachDocument([row, make](Document& document) {
        document.part<TabPage>().addRow(row, &document.add(make(document)));
    });
}

void Shell::addFileKind(const QString& ending, std::function<void(Document&, const QString&)> open) {
    fileKinds_[ending] = std::move(open);
}

void Shell::addOpener(const QString& ending, std::function<void(const QString&, const WhenOpen&)> open) {
    openers_[ending] = std::move(open);
}

void Shell::setStartPage(QWidget* page) {
    centre_->addWidget(page);
}

Banner& Shell::addBanner() {
    auto* banner = new Banner;
    column_->insertWidget(0, banner);
    return *banner;
}

Document& Shell::addDocument() {
    Document& document = workspace_.addDocument();
    std::erase(owned_, nullptr);
    owned_.emplace_back(&document);
    for (const auto& setUp : setUps_)
        setUp(document);
    tabs_->add(document);
    connect(&document, &Document::changed, this, &Shell::updateFrame);
    connect(&document.revisions, &Revisions::aboutToChange, this, [this, &document] {
        if (shown_ == &document)
            emit commands_.outdated();
    });
    connect(&document.notices, &Notices::mentioned, this,
            [this](const QString& message) { statusBar()->showMessage(message, messageMilliseconds); });
    followLoading(document);
    return document;
}

// A tab without a model has no page to be seen, and none is kept for a file that did not open.
void Shell::followLoading(Document& document) {
    connect(&document.notices, &Notices::failed, this, [this, &document](const QString& message) {
        if (!hasModel(document))
            openFaults_->addError(message);
    });
    connect(&document.revisions.jobs(), &JobRunner::busyChanged, this, [this, &document] {
        if (document.revisions.path().isEmpty() && tabs_->count() > 1 && !document.query.isInNoFile() &&
            !document.query.isModified())
            removeTab(document);
    });
}

Document& Shell::blankDocument() {
    return document().revisions.path().isEmpty() ? document() : addDocument();
}

void Shell::open(const QStringList& paths, const WhenOpen& whenOpen) {
    openFaults_->hide();
    const auto kindOf = [this](const QString& path) {
        return fileKinds_.find(QFileInfo(path).suffix().toLower());
    };
    QStringList models = paths;
    models.removeIf([&](const QString& path) { return kindOf(path) != fileKinds_.end(); });
    const auto openTheRest = [=, this](Document& document) {
        for (const QString& path : paths) {
            if (const auto kind = kindOf(path); kind != fileKinds_.end())
                kind->second(document, path);
        }
        if (whenOpen)
            whenOpen(document);
    };
    if (models.isEmpty())
        openTheRest(document());
    for (bool isFirst = true; const QString& path : models) {
        if (const auto opener = openers_.find(QFileInfo(path).suffix().toLower()); opener != openers_.end()) {
            opener->second(path, openTheRest);
            continue;
        }
        Document& target = blankDocument();
        target.revisions.open(path, [openTheRest, &target] { openTheRest(target); });
        if (std::exchange(isFirst, false))
            tabs_->bringUp(target);
    }
}

Shell::Guards Shell::guardsOf(const std::vector<Document*>& documents) {
    Guards guards;
    for (Document* document : documents) {
        for (const Document::Guard& guard : document->guards())
            guards.emplace_back(document, guard);
    }
    return guards;
}

void Shell::settle(Guards guards, const std::function<void()>& proceed) {
    while (!guards.empty()) {
        const auto [document, guard] = guards.front();
        guards.erase(guards.begin());
        if (!document.isNull() && tabs_->holds(*document) && guard.wouldLoseWork()) {
            tabs_->bringUp(*document);
            guard.settle([this, guards, proceed] { settle(guards, proceed); });
            return;
        }
    }
    proceed();
}

void Shell::closeTab(Document& document) {
    settle(guardsOf({&document}), [this, closing = QPointer(&document)] {
        if (closing)
            removeTab(*closing);
    });
}

void Shell::removeTab(Document& document) {
    if (!tabs_->holds(document))
        return;
    if (tabs_->count() == 1)
        addDocument();
    tabs_->remove(document);
    showCurrent();
    // This may be called from one of its own signals.
    document.deleteLater();
}

void Shell::showCurrent() {
    Document& current = document();
    const QPointer<Document> left = std::exchange(shown_, &current);
    if (left != &current) {
        emit commands_.outdated();
        for (QDialog* dialog : left ? left->parts<QDialog>() : std::vector<QDialog*>())
            dialog->reject();
        statusBar()->clearMessage();
        progress_->follow(current.activities);
        emit currentChanged(current);
        current.part<TabPage>().setFocus();
    }
    updateFrame();
}

void Shell::updateFrame() {
    const bool hasAnyModel =
        std::ranges::any_of(tabs_->documents(), [](const Document* each) { return hasModel(*each); });
    if (!hasAnyModel && isPresenting_)
        setPresenting(false);
    const int page = hasAnyModel ? 0 : centre_->count() - 1;
    const bool isNewPage = centre_->currentIndex() != page;
    centre_->setCurrentIndex(page);
    docks_.setShown(hasAnyModel && !isPresenting_);
    commands_.toolBar().setHidden(isPresenting_);
    const Document& current = document();
    if (isNewPage && hasAnyModel)
        current.part<TabPage>().setFocus();

    QStringList parts{modelTitleOf(current)};
    if (!current.query.filePath().isEmpty())
        parts << QFileInfo(current.query.filePath()).fileName() + (current.query.isModified() ? "*" : "");
    parts.removeAll("");
    setWindowTitle((parts << "Opscope").join(" – "));
    commands_.refresh();
}

void Shell::setPresenting(bool isPresenting) {
    if (isPresenting == isPresenting_)
        return;
    emit aboutToTogglePresenting(isPresenting);
    isPresenting_ = isPresenting;
    updateFrame();
}

Shell& makeWindow(Workspace& workspace, std::vector<Feature> features) {
    auto* window = new Shell(workspace, std::move(features));
    window->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(&workspace, &Workspace::aboutToEnd, window, [window] { delete window; });
    return *window;
}

void Shell::changeEvent(QEvent* event) {
    if (event->type() == QEvent::ActivationChange && isActiveWindow())
        emit activated();
    QMainWindow::changeEvent(event);
}

void Shell::closeEvent(QCloseEvent* event) {
    const Guards guards = guardsOf(tabs_->documents());
    if (!mayClose_ &&
        std::ranges::any_of(guards, [](const auto& each) { return each.second.wouldLoseWork(); })) {
        event->ignore();
        settle(guards, [this] {
            mayClose_ = true;
            close();
        });
        return;
    }
    workspace_.changePreferences([this](Preferences& preferences) {
        preferences.windowGeometry = saveGeometry();
        preferences.windowState = docks_.arrangement();
    });
}

void Shell::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFiles(*event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void Shell::dropEvent(QDropEvent* event) {
    open(localFiles(*event->mimeData()));
    event->acceptProposedAction();
}

} // namespace opscope
