#include "ui/inspector/costs_panel.h"
#include "ui/inspector/inspector_panel.h"
#include "ui/inspector/problems_panel.h"
#include "ui/render/strings.h"
#include "ui/shell/shell.h"

#include <QShortcut>

namespace opscope {
namespace {

using InspectorTab = InspectorPanel::Page;

/// Stored window states know the panel by this name.
constexpr const char* costsDock = "overviewDock";

QWidget* makeInspector(Shell& shell, Document& document) {
    auto& inspection = document.add(
        new Inspection(document.revisions, document.view, document.activities, document.notices));
    auto* panel = new InspectorPanel(document, inspection);
    QObject::connect(panel, &InspectorPanel::subjectChanged, &document, &Document::changed);
    QObject::connect(&inspection, &Inspection::choiceChanged, &document, &Document::changed);
    QObject::connect(panel, &InspectorPanel::costsRequested, &shell, [&shell, &document] {
        document.part<CostsPanel>().setScope(document.selection.hasNodes() ? CostsPanel::Scope::Selection
                                                                           : CostsPanel::Scope::Model);
        shell.docks().bringUp(costsDock);
    });
    QObject::connect(&document.origin, &OriginSession::asked, panel, [&shell, panel] {
        shell.docks().bringUp("inspectorDock");
        panel->turnTo(InspectorTab::Summary);
    });
    new QShortcut(Qt::Key_Escape, panel, &document.origin, &OriginSession::clear,
                  Qt::WidgetWithChildrenShortcut);
    const auto showProblems = [&shell] { shell.docks().bringUp("problemsDock"); };
    QObject::connect(panel, &InspectorPanel::problemsRequested, &shell, showProblems);
    QObject::connect(&document.revisions, &Revisions::loaded, panel, [&document, showProblems] {
        const std::vector<ModelWarning>& warnings = document.revisions.model()->warnings;
        const auto first = std::ranges::find_if(warnings, [](const ModelWarning& warning) {
            return warning.kind != ModelWarning::Kind::UnknownOperator;
        });
        if (first != warnings.end())
            emit document.notices.offered(asSentence(first->message), "Show Problems", showProblems);
    });
    return panel;
}

void addInspectorCommands(Shell& shell) {
    const auto turnTo = [&shell](InspectorTab page) {
        return [&shell, page](Document& document) {
            shell.docks().bringUp("inspectorDock");
            document.part<InspectorPanel>().turnTo(page);
        };
    };
    const auto has = [](InspectorTab page) {
        return [page](Document& document) { return document.part<InspectorPanel>().has(page); };
    };
    Commands& commands = shell.commands();
    const Section section = commands.section("&Inspect", 0);
    commands.add(section, {"inspect", "&Inspector", "Ctrl+I", "Show the selected item's summary", hasModel,
                           turnTo(InspectorTab::Summary)});
    commands.add(section, {"inspect-model", "&Model", "Ctrl+Shift+M", "Show what the file says of the model",
                           hasModel, [turnTo](Document& document) {
                               document.selection.clear();
                               turnTo(InspectorTab::Summary)(document);
                           }});
    commands.add(section,
                 {"manual", "Operator &Documentation", "F1", "Read about the selected node's operator",
                  has(InspectorTab::Manual), turnTo(InspectorTab::Manual)});
    commands.add(section, {"values", "Tensor &Values", "Ctrl+Shift+V", "Page through the selected tensor",
                           has(InspectorTab::Values), turnTo(InspectorTab::Values)});
    commands.add(section, {"save-tensor", "&Save Tensor…", "Ctrl+Shift+T",
                           "Save the selected tensor as a NumPy .npy file", has(InspectorTab::Values),
                           [](Document& document) { document.part<InspectorPanel>().saveTensor(); }});
}

void addColourCommands(Commands& commands, Section section) {
    const Section colours = commands.addSubmenu(section, "&Colour By", "colour-by", hasModel);
    commands.add(colours,
                 {"colour-family", "&Operator Family", "Ctrl+2", "Colour each node by its kind of operator",
                  hasModel, [](Document& document) { document.part<Inspection>().colourBy(nullptr); },
                  [](Document& document) { return document.part<Inspection>().colouredBy() == nullptr; }});
    for (int key = 3; const Quantity* quantity : quantities()) {
        const QString title = toQt(quantity->title);
        commands.add(colours,
                     {"colour-" + toQt(quantity->id), title, key < 9 ? QString("Ctrl+%1").arg(key++) : "",
                      "Colour each node and closed group by its " + title.toLower(), hasModel,
                      [quantity](Document& document) { document.part<Inspection>().colourBy(quantity); },
                      [quantity](Document& document) {
                          return document.part<Inspection>().colouredBy() == quantity;
                      }});
    }
    commands.addToContext(Context::EmptyCanvas, 1, {"colour-by"});
}

} // namespace

void installInspector(Shell& shell) {
    shell.addPanel({"inspectorDock", "Inspector", Side::UpperRight,
                    [&shell](Document& document) { return makeInspector(shell, document); }});
    shell.addPanel({costsDock, "Costs", Side::UpperRight, [](Document& document) {
                        return new CostsPanel(document.match, document.view, document.selection,
                                              document.part<Inspection>());
                    }});
    shell.addPanel({"problemsDock", "Problems", Side::UpperRight, [](Document& document) {
                        return new ProblemsPanel(document.revisions, document.view, document.selection,
                                                 document.part<Inspection>());
                    }});

    addInspectorCommands(shell);
    Commands& commands = shell.commands();
    const Section section = commands.section("&Inspect", 1);
    commands.add(section, {"costs", "C&osts", "Ctrl+Shift+I",
                           "Show parameters, bytes and multiply-adds by operator type", hasModel,
                           [&shell](Document&) { shell.docks().bringUp(costsDock); }});
    addColourCommands(commands, section);
    commands.add(section,
                 {"next-problem", "Next &Problem", "F8", "List the model's problems, and go to the next",
                  hasModel, [&shell](Document& document) {
                      shell.docks().bringUp("problemsDock");
                      document.part<ProblemsPanel>().goToNext();
                  }});
}

} // namespace opscope
