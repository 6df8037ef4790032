#pragma once

#include "ui/models/graph_selection.h"
#include "ui/session/session.h"
#include "ui/shell/preferences.h"

#include <QMainWindow>

class QStackedWidget;

namespace opscope {

class Banner;
class Canvas;
class FileCommands;
class FindField;
class Inspection;
class InspectorPanel;
class LearnPanel;
class LibraryPanel;
class Menus;
class PartitionSession;
class PatternPanel;
class Presentation;
class ProblemsPanel;
class ProgressStrip;
class Reloader;
class ResultsPanel;
class StepBar;
class Transforms;

/// Puts the canvas and the panels around one session and one selection.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const LayoutEngine::Settings& layout = {});
    ~MainWindow() override;

    /// Models and `.opq` files.
    void open(const QStringList& paths);

    /// Above the window's own, for a message that must outlast the opening of a model.
    Banner& addBanner();

    Session& session() { return session_; }
    GraphSelection& selection() { return selection_; }
    Transforms& transforms() { return *transforms_; }
    PartitionSession& partition() { return *partition_; }
    Inspection& inspection() { return *inspection_; }
    Canvas& canvas() { return *canvas_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    friend class Menus;

    static void bringUp(QDockWidget& dock);
    void buildCentre();
    void buildDocks();
    QDockWidget* addDock(const char* name, const QString& title, QWidget* content, Qt::DockWidgetArea area);
    // In inspector_docks.cpp.
    void buildInspectorDocks();
    void watchInspection(ProgressStrip& progress);
    void watchModelFile();
    void reload();

    void connectPanels();
    void updateDockTitles();
    void buildStatusBar();
    void connectMessages();
    void applyPreferences();
    void showLessons();
    void showDocument();
    void updateTitle();

    Preferences preferences_ = Preferences::load();
    Session session_;
    GraphModel graph_{session_.model};
    GraphSelection selection_{graph_};

    Banner* banner_ = nullptr;
    Transforms* transforms_ = nullptr;
    PartitionSession* partition_ = nullptr;
    FileCommands* files_ = nullptr;
    QStackedWidget* pages_ = nullptr;
    Canvas* canvas_ = nullptr;
    Presentation* presentation_ = nullptr;
    StepBar* stepBar_ = nullptr;
    LearnPanel* learn_ = nullptr;
    PatternPanel* pattern_ = nullptr;
    LibraryPanel* library_ = nullptr;
    ResultsPanel* results_ = nullptr;
    FindField* find_ = nullptr;
    Inspection* inspection_ = nullptr;
    InspectorPanel* inspector_ = nullptr;
    ProblemsPanel* problems_ = nullptr;
    Reloader* reloader_ = nullptr;
    QDockWidget* inspectorDock_ = nullptr;
    QDockWidget* overviewDock_ = nullptr;
    QDockWidget* problemsDock_ = nullptr;
    QDockWidget* patternDock_ = nullptr;
    QDockWidget* learnDock_ = nullptr;
    QDockWidget* libraryDock_ = nullptr;
    QDockWidget* partitionDock_ = nullptr;
    QList<QDockWidget*> docks_;
    Menus* menus_ = nullptr;
    /// The user has been asked about the unsaved query, and has answered.
    bool mayClose_ = false;
    /// Likewise for the rewritten model, in this attempt to close.
    bool mayLoseRewrite_ = false;
};

} // namespace opscope
