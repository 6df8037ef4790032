#include "ui/canvas/canvas.h"
#include "ui/canvas/item_help.h"
#include "ui/inspector/inspector_panel.h"
#include "ui/inspector/problems_panel.h"
#include "ui/shell/main_window.h"
#include "ui/shell/menus.h"

#include <QDockWidget>
#include <QMenu>

namespace opscope {

void Menus::buildInspectMenu(QMenu& menu) {
    using Page = InspectorPanel::Page;
    InspectorPanel* inspector = window_.inspector_;
    const auto turnTo = [this, inspector](Page page) {
        MainWindow::bringUp(*window_.inspectorDock_);
        inspector->turnTo(page);
    };
    add(menu,
        {"inspect", "&Inspector", QKeySequence("Ctrl+I"), "Show the selected item's summary", Need::Model},
        [turnTo] { turnTo(Page::Summary); });
    add(menu,
        {"inspect-model", "&Model", QKeySequence("Ctrl+Shift+M"), "Show what the file says of the model",
         Need::Model},
        [this, turnTo] {
            window_.selection_.clear();
            turnTo(Page::Summary);
        });
    QAction* manual = add(
        menu,
        {"manual", "Operator &Documentation", QKeySequence("F1"), "Read about the selected node's operator"},
        [turnTo] { turnTo(Page::Manual); });
    QAction* values = add(
        menu, {"values", "Tensor &Values", QKeySequence("Ctrl+Shift+V"), "Page through the selected tensor"},
        [turnTo] { turnTo(Page::Values); });
    QAction* save = add(menu,
                        {"save-tensor", "&Save Tensor…", QKeySequence("Ctrl+Shift+T"),
                         "Save the selected tensor as a NumPy .npy file"},
                        [inspector] { inspector->saveTensor(); });
    const auto enable = [=] {
        manual->setEnabled(inspector->has(Page::Manual));
        values->setEnabled(inspector->has(Page::Values));
        save->setEnabled(inspector->has(Page::Values));
    };
    connect(inspector, &InspectorPanel::subjectChanged, this, enable);
    enable();
    menu.addSeparator();
    add(menu,
        {"costs", "&Overview", QKeySequence("Ctrl+Shift+I"),
         "Show parameters, bytes and multiply-adds by operator type", Need::Model},
        [this] { MainWindow::bringUp(*window_.overviewDock_); });
    buildColourMenu(*menu.addMenu("&Colour By"));
    add(menu,
        {"next-problem", "Next &Problem", QKeySequence("F8"), "List the model's problems, and go to the next",
         Need::Model},
        [this] {
            MainWindow::bringUp(*window_.problemsDock_);
            window_.problems_->goToNext();
        });
    menu.addSeparator();
    buildGoMenu(*menu.addMenu("&Go"));
    QMenu* forItem = menu.addMenu("With &the Selection");
    connect(&menu, &QMenu::aboutToShow, this, [this, forItem] {
        forItem->clear();
        if (const Item item = window_.selection_.currentItem(); item != Item())
            fillItemMenu(*forItem, session_, item, window_.selection_.selectedNodes(),
                         [this](GroupId group) { session_.view.toggle(group); });
        forItem->setEnabled(!forItem->isEmpty());
    });
    // Its entries are about this model.
    connect(&session_.model, &ModelSession::changed, forItem, &QMenu::clear);
}

void Menus::buildColourMenu(QMenu& menu) {
    Inspection* inspection = window_.inspection_;
    std::vector actions{add(menu,
                            {"colour-family", "&Operator Family", QKeySequence("Ctrl+2"),
                             "Colour each node by its kind of operator", Need::Model},
                            [inspection] { inspection->choose(inspection->measure(), false); })};
    constexpr std::array names{"colour-parameters", "colour-bytes", "colour-multiply-adds"};
    for (const Measure measure : allMeasures) {
        const auto place = static_cast<std::size_t>(measure);
        actions.push_back(
            add(menu,
                {names.at(place), "&" + nameOf(measure), QKeySequence(QString("Ctrl+%1").arg(place + 3)),
                 "Colour each node and closed group by its " + nameOf(measure).toLower(), Need::Model},
                [inspection, measure] { inspection->choose(measure, true); }));
    }
    const auto check = [inspection, actions] {
        const std::size_t chosen =
            inspection->coloursGraph() ? static_cast<std::size_t>(inspection->measure()) + 1 : 0;
        for (QAction* action : actions) {
            action->setCheckable(true);
            action->setChecked(action == actions[chosen]);
        }
    };
    connect(inspection, &Inspection::choiceChanged, this, check);
    check();
}

void Menus::buildGoMenu(QMenu& menu) {
    const auto addStep = [&](const char* name, const QString& text, const char* keys, const QString& help,
                             EdgeStep step) {
        add(menu, {name, text, QKeySequence(keys), help, Need::Picture}, [this, step] {
            window_.canvas_->setFocus();
            window_.canvas_->step(step);
        });
    };
    addStep("go-down", "To a &Consumer", "Alt+Down", "Follow an edge out of the selected node",
            EdgeStep::Downstream);
    addStep("go-up", "To a &Producer", "Alt+Up", "Follow an edge into the selected node", EdgeStep::Upstream);
    addStep("go-next", "To the &Next Branch", "Alt+End", "Take the next edge instead of the last one taken",
            EdgeStep::NextBranch);
    addStep("go-previous", "To the P&revious Branch", "Alt+Home",
            "Take the previous edge instead of the last one taken", EdgeStep::PreviousBranch);
    add(menu,
        {"go-home", "To the &Inputs", QKeySequence("Ctrl+9"), "Show where the graph begins", Need::Picture},
        [this] { window_.canvas_->goHome(); });
}

} // namespace opscope
