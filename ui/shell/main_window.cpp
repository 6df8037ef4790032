#include "ui/shell/main_window.h"

#include "ui/canvas/canvas.h"
#include "ui/canvas/view_bar.h"
#include "ui/inspector/inspection.h"
#include "ui/panels/find_field.h"
#include "ui/panels/learn_panel.h"
#include "ui/panels/library_panel.h"
#include "ui/panels/outline_panel.h"
#include "ui/panels/pattern_panel.h"
#include "ui/panels/results_panel.h"
#include "ui/render/strings.h"
#include "ui/shell/appearance.h"
#include "ui/shell/banner.h"
#include "ui/shell/file_commands.h"
#include "ui/shell/menus.h"
#include "ui/shell/presentation.h"
#include "ui/shell/progress_strip.h"
#include "ui/shell/reloader.h"
#include "ui/shell/step_bar.h"
#include "ui/shell/welcome_page.h"
#include "ui/transform/partition_panel.h"
#include "ui/transform/transforms.h"
#include "ui/widgets/looks.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QFileInfo>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QStatusBar>
#include <QVBoxLayout>

namespace opscope {
namespace {

constexpr int messageMilliseconds = 8000;

const Theme& themeNamed(const QString& name) {
    if (name == "light" || name == "dark")
        return name == "dark" ? Theme::dark() : Theme::light();
    return systemTheme();
}

QWidget* stacked(QWidget* top, QWidget* rest) {
    auto* both = new QWidget;
    auto* layout = new QVBoxLayout(both);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(top);
    layout->addWidget(rest, 1);
    return both;
}

QStringList localFiles(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            paths.push_back(url.toLocalFile());
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(const LayoutEngine::Settings& layout) : session_(layout) {
    // Styling widgets as they are made is quicker than restyling them.
    session_.view.setTheme(themeNamed(preferences_.theme));
    applyTheme(session_.view.theme());
    setAcceptDrops(true);
    buildCentre();
    buildDocks();
    connectPanels();
    buildStatusBar();
    connectMessages();
    watchModelFile();
    menus_ = new Menus(*this);
    applyPreferences();
    updateTitle();
    if (!restoreGeometry(preferences_.windowGeometry))
        resize(QSize(1500, 940).boundedTo(screen()->availableSize()));

    connect(&session_.model, &ModelSession::changed, this, &MainWindow::showDocument);
    connect(&session_.query, &QuerySession::textChanged, this, &MainWindow::updateTitle);
}

// The widgets refer to the session and the selection, which as members would go first.
MainWindow::~MainWindow() {
    hide();
    delete menus_;
    qDeleteAll(docks_);
    delete find_;
    delete reloader_;
    delete centralWidget();
    delete inspection_;
    delete transforms_;
}

void MainWindow::open(const QStringList& paths) {
    files_->open(paths);
}

Banner& MainWindow::addBanner() {
    auto* banner = new Banner;
    static_cast<QVBoxLayout*>(centralWidget()->layout())->insertWidget(0, banner);
    return *banner;
}

void MainWindow::buildCentre() {
    banner_ = new Banner;
    transforms_ = new Transforms(session_, selection_, *this);
    files_ = new FileCommands(session_, *banner_, *transforms_, this);
    canvas_ = new Canvas(session_, selection_);
    auto* welcome = new WelcomePage(Preferences::recentModels());
    pages_ = new QStackedWidget;
    pages_->addWidget(welcome);
    presentation_ = new Presentation(session_, *this, *canvas_);
    stepBar_ = new StepBar(session_);
    QWidget* graphPage = stacked(presentation_, stacked(new ViewBar(session_), canvas_));
    graphPage->layout()->addWidget(stepBar_);
    pages_->addWidget(graphPage);
    setCentralWidget(stacked(banner_, pages_));

    connect(welcome, &WelcomePage::browseRequested, files_, &FileCommands::browseForModel);
    connect(welcome, &WelcomePage::modelChosen, this, [this](const QString& path) { open({path}); });
    connect(welcome, &WelcomePage::lessonsRequested, this, &MainWindow::showLessons);
    connect(welcome, &WelcomePage::sampleChosen, files_, &FileCommands::openSample);
}

QDockWidget* MainWindow::addDock(const char* name, const QString& title, QWidget* content,
                                 Qt::DockWidgetArea area) {
    auto* dock = new QDockWidget(title);
    dock->setObjectName(name);
    dock->setWidget(content);
    dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    dock->setTitleBarWidget(stacked(makeLabel("dockTitle", title), new QWidget));
    dock->hide();
    addDockWidget(area, dock);
    docks_.push_back(dock);
    return dock;
}

void MainWindow::buildDocks() {
    pattern_ = new PatternPanel(session_);
    results_ = new ResultsPanel(session_, selection_);
    find_ = new FindField(session_, selection_);
    patternDock_ = addDock("patternDock", "Pattern", pattern_, Qt::LeftDockWidgetArea);
    library_ = new LibraryPanel(session_);
    libraryDock_ = addDock("libraryDock", "Library", library_, Qt::LeftDockWidgetArea);
    QDockWidget* outline =
        addDock("outlineDock", "Outline", new OutlinePanel(session_, selection_), Qt::LeftDockWidgetArea);
    auto* partition = new PartitionPanel(session_, selection_, *transforms_);
    partition_ = &partition->partition();
    partitionDock_ = addDock("partitionDock", "Partition", partition, Qt::LeftDockWidgetArea);
    connect(partitionDock_, &QDockWidget::visibilityChanged, partition, &PartitionPanel::setActive);
    connect(partition, &PartitionPanel::rulesOpened, this, [this] {
        if (session_.model.revision())
            findChild<QAction*>("partition")->trigger();
    });
    learn_ = new LearnPanel(
        session_, selection_, [this](const QString& path, const std::function<void()>& whenOpen) {
            transforms_->unlessUnsaved([this, path, whenOpen] { session_.model.open(path, whenOpen); });
        });
    buildInspectorDocks();
    learnDock_ = addDock("learnDock", "Learn", learn_, Qt::RightDockWidgetArea);
    addDock("resultsDock", "Results", results_, Qt::RightDockWidgetArea);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    tabifyDockWidget(patternDock_, libraryDock_);
    tabifyDockWidget(libraryDock_, outline);
    tabifyDockWidget(outline, partitionDock_);
    tabifyDockWidget(problemsDock_, learnDock_);
    for (const QDockWidget* dock : docks_)
        connect(dock, &QDockWidget::visibilityChanged, this, &MainWindow::updateDockTitles,
                Qt::QueuedConnection);
}

void MainWindow::bringUp(QDockWidget& dock) {
    dock.show();
    dock.raise();
}

void MainWindow::connectPanels() {
    connect(libraryDock_, &QDockWidget::visibilityChanged, &session_.library, &LibrarySession::setWanted);
    connect(&learn_->lessons(), &LessonSession::pageChanged, this, [this] {
        if (session_.model.revision())
            showLessons();
    });
    connect(library_, &LibraryPanel::editRequested, this, [this] { bringUp(*patternDock_); });
    connect(&session_.similar, &SimilarSession::written, this, [this] { bringUp(*patternDock_); });
    connect(&session_.misses, &MissSession::asked, this, [this] { bringUp(*docks_.back()); });
}

void MainWindow::showLessons() {
    // The docks wait for a model, which the lesson brings.
    if (!session_.model.revision()) {
        learn_->resume();
        return;
    }
    bringUp(*learnDock_);
    const int room = centralWidget()->height();
    if (const int wanted = room * 7 / 10; learnDock_->height() < wanted - 50)
        resizeDocks({learnDock_, docks_.back()}, {wanted, room - wanted}, Qt::Vertical);
}

// Where a tab says the title already, the title bar is left empty.
void MainWindow::updateDockTitles() {
    for (QDockWidget* dock : docks_) {
        const bool hasTab = !std::ranges::all_of(tabifiedDockWidgets(dock), &QWidget::isHidden);
        dock->titleBarWidget()->findChild<QLabel*>()->setHidden(hasTab);
    }
}

void MainWindow::buildStatusBar() {
    auto* progress = new ProgressStrip;
    connect(progress, &ProgressStrip::aborted, this,
            [this](const QString& reason) { banner_->showError("The work was broken off: " + reason); });
    progress->watch(session_.model.jobs(), "Opening");
    progress->watch(session_.exporter.jobs(), "Exporting");
    progress->watch(session_.view.jobs(), "Laying out", [this] {
        banner_->showWarning("The layout was cancelled.", [this] { session_.view.layOutAgain(); });
    });
    progress->watch(session_.match.jobs(), "Matching", [this] {
        banner_->showWarning("The query was cancelled.", [this] { session_.match.run(); });
    });
    progress->watch(session_.trace.jobs(), "Recording the search", [this] { session_.trace.close(); });
    progress->watch(learn_->lessons().jobs(), "Checking");
    progress->watch(session_.similar.jobs(), "Writing the query");
    progress->watch(session_.pins.jobs(), "Matching the pinned queries");
    progress->watch(session_.misses.jobs(), "Looking for near misses");
    progress->watch(session_.library.jobs(), "Counting the library's patterns");
    for (const auto& [runner, activity] : transforms_->runners())
        progress->watch(*runner, activity);
    watchInspection(*progress);
    QLabel* zoom = makeLabel("muted");
    zoom->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    zoom->setMinimumSize(56, 22);
    connect(canvas_, &Canvas::zoomChanged, zoom, [this, zoom](double factor) {
        zoom->setText(session_.view.scene() ? QString::number(100 * factor, 'f', factor < 0.1 ? 1 : 0) + "%  "
                                            : "");
    });
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(progress);
    statusBar()->addPermanentWidget(zoom);
}

void MainWindow::connectMessages() {
    const auto showError = [this](const QString& message) { banner_->showError(message); };
    const auto mention = [this](const QString& message) {
        statusBar()->showMessage(message, messageMilliseconds);
    };
    connect(&session_.model, &ModelSession::failed, this, showError);
    connect(&session_.exporter, &Exporter::failed, this, showError);
    connect(&session_.similar, &SimilarSession::failed, this, showError);
    connect(library_, &LibraryPanel::failed, this, showError);
    connect(learn_, &LearnPanel::failed, this, showError);
    connect(&session_.exporter, &Exporter::finished, this, mention);
    connect(transforms_, &Transforms::failed, this, showError);
    connect(transforms_, &Transforms::finished, this, mention);
    connect(transforms_, &Transforms::warned, this,
            [this](const QString& message) { banner_->showWarning(message); });
    connect(&transforms_->history(), &ModelHistory::modifiedChanged, this, &MainWindow::updateTitle);
    connect(find_, &FindField::reported, this, mention);
    connect(&session_.view, &ViewSession::layoutFailed, this, [this](const QString& message) {
        banner_->showError(message, [this] { session_.view.layOutAgain(); });
    });
    connect(&session_.view, &ViewSession::layoutHurried, this,
            [this](const QString& message) { banner_->showWarning(message); });
    connect(&session_.view, &ViewSession::aboutToLayOut, banner_, &Banner::withdrawRetry);
}

void MainWindow::applyPreferences() {
    if (const Theme& theme = themeNamed(preferences_.theme); &theme != &session_.view.theme()) {
        applyTheme(theme);
        session_.view.setTheme(theme);
    }
    session_.view.change([this](ViewSettings& settings) {
        settings.style = {preferences_.leftRight ? Flow::LeftRight : Flow::TopDown, preferences_.showsNames,
                          preferences_.showsShapes, preferences_.showsAttributes, preferences_.showsWeights};
        settings.hidesShapeArithmetic = preferences_.hidesShapeArithmetic;
    });
    canvas_->setMinimapWanted(preferences_.showsMinimap);
    canvas_->setWheelZooms(preferences_.wheelZooms);
}

void MainWindow::showDocument() {
    if (session_.model.isRevision())
        return;
    const Model& model = *session_.model.revision()->model;
    if (pages_->currentIndex() == 0) {
        pages_->setCurrentIndex(1);
        for (QDockWidget* dock : docks_)
            dock->show();
        if (!restoreState(preferences_.windowState)) {
            patternDock_->raise();
            inspectorDock_->raise();
            resizeDocks(docks_, QList<int>(docks_.size(), 350), Qt::Horizontal);
            resizeDocks(docks_.last(2), {height() * 3 / 5, height() * 2 / 5}, Qt::Vertical);
        }
        updateDockTitles();
        // The first picture is placed for the room that the canvas has from now on.
        layout()->activate();
        canvas_->setFocus();
        if (learn_->lessons().folder() != nullptr)
            showLessons();
    }
    Preferences::noteOpened(toQt(model.path.string()));
    updateTitle();

    banner_->hide();
    const auto matters = [](const ModelWarning& warning) {
        return warning.kind != ModelWarning::Kind::UnknownOperator;
    };
    if (const auto first = std::ranges::find_if(model.warnings, matters); first != model.warnings.end())
        banner_->showOffer(asSentence(first->message), "Show Problems", [this] { bringUp(*problemsDock_); });
}

void MainWindow::updateTitle() {
    QStringList parts;
    if (const RevisionPtr& revision = session_.model.revision())
        parts << shown(revision->model->path.filename().string()) +
                     (transforms_->history().isModified() ? "*" : "");
    if (!session_.query.filePath().isEmpty())
        parts << QFileInfo(session_.query.filePath()).fileName() + (session_.query.isModified() ? "*" : "");
    setWindowTitle((parts << "Opscope").join(" – "));
}

void MainWindow::closeEvent(QCloseEvent* event) {
    for (const JobRunner* writer :
         {&session_.exporter.jobs(), &inspection_->jobs(Inspection::Work::Saving)}) {
        if (writer->busy()) {
            event->ignore();
            statusBar()->showMessage("Waiting until the file is written", messageMilliseconds);
            connect(writer, &JobRunner::busyChanged, this, &QWidget::close, Qt::SingleShotConnection);
            return;
        }
    }
    if (transforms_->wouldLoseWork() && !mayLoseRewrite_) {
        event->ignore();
        transforms_->unlessUnsaved([this] {
            mayLoseRewrite_ = true;
            close();
        });
        return;
    }
    if (session_.query.isModified() && !mayClose_) {
        event->ignore();
        auto* question =
            new QMessageBox(QMessageBox::Question, "Opscope", "The query has changed since it was saved.",
                            QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
        question->setAttribute(Qt::WA_DeleteOnClose);
        connect(question, &QDialog::finished, this, [this](int answer) {
            mayClose_ = answer == QMessageBox::Discard;
            const auto goOn = [this, agreed = std::exchange(mayLoseRewrite_, false)] {
                mayLoseRewrite_ = agreed;
                close();
            };
            if (answer == QMessageBox::Save)
                files_->saveQuery(false, goOn);
            else if (mayClose_)
                goOn();
        });
        question->open();
        return;
    }
    if (presentation_->isOn())
        presentation_->toggle();
    preferences_.windowGeometry = saveGeometry();
    // On the welcome page the docks are hidden, which is not the user's arrangement.
    if (session_.model.revision())
        preferences_.windowState = saveState();
    preferences_.save();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFiles(*event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    open(localFiles(*event->mimeData()));
    event->acceptProposedAction();
}

} // namespace opscope
