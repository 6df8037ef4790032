// The part of the main window that joins the inspector, the overview, the problems and the file's changes.

#include "ui/canvas/canvas.h"
#include "ui/inspector/inspector_panel.h"
#include "ui/inspector/overview_panel.h"
#include "ui/inspector/problems_panel.h"
#include "ui/inspector/shading_legend.h"
#include "ui/shell/banner.h"
#include "ui/shell/main_window.h"
#include "ui/shell/progress_strip.h"
#include "ui/shell/reloader.h"
#include "ui/transform/transforms.h"

#include <QDockWidget>
#include <QStatusBar>

namespace opscope {

void MainWindow::buildInspectorDocks() {
    inspection_ = new Inspection(session_);
    inspector_ = new InspectorPanel(session_, selection_, *inspection_);
    problems_ = new ProblemsPanel(session_, selection_, *inspection_);
    auto* overview = new OverviewPanel(session_, selection_, *inspection_);
    new ShadingLegend(session_.view, canvas_);
    inspectorDock_ = addDock("inspectorDock", "Inspector", inspector_, Qt::RightDockWidgetArea);
    overviewDock_ = addDock("overviewDock", "Overview", overview, Qt::RightDockWidgetArea);
    problemsDock_ = addDock("problemsDock", "Problems", problems_, Qt::RightDockWidgetArea);
    tabifyDockWidget(inspectorDock_, overviewDock_);
    tabifyDockWidget(overviewDock_, problemsDock_);

    connect(inspector_, &InspectorPanel::overviewRequested, overview, [this, overview] {
        overview->setScope(selection_.selectedNodes().empty() ? OverviewPanel::Scope::Model
                                                              : OverviewPanel::Scope::Selection);
        bringUp(*overviewDock_);
    });
    connect(inspector_, &InspectorPanel::problemsRequested, this, [this] { bringUp(*problemsDock_); });
    connect(inspector_, &InspectorPanel::failed, this,
            [this](const QString& message) { banner_->showError(message); });
    connect(inspector_, &InspectorPanel::saved, this,
            [this](const QString& message) { statusBar()->showMessage(message, 8000); });
    connect(inspection_, &Inspection::diagnosisChanged, problemsDock_, [this] {
        const std::size_t count =
            inspection_->diagnosis() != nullptr ? inspection_->diagnosis()->problems.size() : 0;
        problemsDock_->setWindowTitle(count > 0 ? QString("Problems (%1)").arg(count) : "Problems");
    });
}

void MainWindow::watchInspection(ProgressStrip& progress) {
    using Work = Inspection::Work;
    const auto offerRetry = [this] {
        banner_->showOffer("The model is not measured and checked to the end.", "Go On",
                           [this] { inspection_->catchUp(); });
    };
    progress.watch(inspection_->jobs(Work::Saving), "Writing the tensor");
    progress.watch(inspection_->jobs(Work::Statistics), "Reading the tensor");
    progress.watch(inspection_->jobs(Work::Values), "Reading the tensor");
    progress.watch(inspection_->jobs(Work::Measuring), "Measuring", offerRetry);
    progress.watch(inspection_->jobs(Work::Checking), "Checking the model", offerRetry);
}

void MainWindow::watchModelFile() {
    reloader_ = new Reloader(session_, selection_, *canvas_, this);
    connect(reloader_, &Reloader::changed, this, [this](const QString& name) {
        banner_->showOffer(name + " has changed on disk.", "Reload", [this] { reload(); });
    });
    connect(reloader_, &Reloader::removed, this, [this](const QString& name) {
        banner_->showWarning(name +
                             " is no longer on disk. The graph stays, but its large tensors cannot be read.");
    });
}

void MainWindow::reload() {
    transforms_->unlessUnsaved([this] { reloader_->reload(); });
}

} // namespace opscope
