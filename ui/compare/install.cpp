#include "ui/compare/compare_panel.h"
#include "ui/run/measure_session.h"
#include "ui/shell/shell.h"
#include "ui/shell/tabs.h"
#include "ui/widgets/file_choice.h"

namespace opscope {
namespace {

constexpr const char* compareDock = "compareDock";

void startComparing(Shell& shell, Document& document, MeasureOptions wanted) {
    auto& session = document.part<MeasureSession>();
    wanted.run = session.options();
    wanted.run.times = false;
    shell.docks().bringUp(compareDock);
    session.measure(std::move(wanted));
}

/// An exporter overwrites the file, so by the time of a reload the earlier weights are gone.
void rememberWeightsOnceShown(Document& document) {
    auto& jobs = document.add(new JobRunner);
    const auto remembered = std::make_shared<std::weak_ptr<const Model>>();
    QObject::connect(&document.view.jobs(), &JobRunner::busyChanged, &jobs, [&document, &jobs, remembered] {
        if (document.view.jobs().busy() || !hasModel(document) || document.revisions.hasEdits() ||
            std::exchange(*remembered, document.revisions.model()).lock() == document.revisions.model())
            return;
        jobs.start([model = document.revisions.model()](const Job& job) {
            rememberWeights(*model, {job.control.stop});
        });
    });
}

CommandList otherTabsOf(Shell& shell) {
    return [&shell](const Document& document) {
        std::vector<Command> list;
        for (const Document* other : shell.tabs().documents()) {
            if (other != &document && hasModel(*other))
                list.push_back({{},
                                withoutMnemonic(modelTitleOf(*other)),
                                "",
                                "Compare with the model in that tab",
                                hasModel,
                                [&shell, model = other->revisions.model()](Document& own) {
                                    startComparing(shell, own, {.againstModel = model});
                                }});
        }
        return list;
    };
}

void addChoices(Shell& shell, Section section) {
    Commands& commands = shell.commands();
    commands.add(section,
                 {"compare-file", "&Compare with File…", "Ctrl+Shift+D",
                  "Show another model beside this one, with what differs", hasModel,
                  [&shell](Document& document) {
                      const FileChoice choice{FileChoice::Kind::Open,
                                              "Compare With",
                                              {modelFilter, "All files (*)"},
                                              toQt(document.revisions.model()->path.parent_path().string())};
                      askForFile(dialogParentOf(document), choice, [&shell, &document](const QString& path) {
                          startComparing(shell, document, {.against = toPath(path)});
                      });
                  }});
    commands.addList(section, "Compare with Ta&b", "Compare with", otherTabsOf(shell));
    commands.add(section, {"compare-optimized", "Compare with &Optimized", "Ctrl+Alt+R, O",
                           "Compare with what ONNX Runtime's optimizer makes of the model", hasModel,
                           [&shell](Document& document) {
                               startComparing(shell, document, {.againstOptimized = true});
                           }});
    commands.add(section, {"compare-earlier", "Compare with &Earlier State", "Ctrl+Alt+R, E",
                           "Compare with the model as it was before the last reload, edit or undo",
                           [](Document& document) { return document.revisions.earlierModel() != nullptr; },
                           [&shell](Document& document) {
                               startComparing(shell, document,
                                              {.againstModel = document.revisions.earlierModel(),
                                               .side = ComparedSide::B});
                           }});
}

void addComparisonCommands(Shell& shell, Section section) {
    Commands& commands = shell.commands();
    const auto isComparing = [](Document& document) {
        return document.revisions.measured().comparison != nullptr;
    };
    const auto valuesOf = [](Document& document) { return document.revisions.measured().values.get(); };
    const auto inPanel = [&shell](void (ComparePanel::*act)()) {
        return [&shell, act](Document& document) {
            shell.docks().bringUp(compareDock);
            (document.part<ComparePanel>().*act)();
        };
    };
    commands.add(section, {"next-difference", "Ne&xt Difference", "F10",
                           "Go to the next place at which the models differ",
                           [=](Document& document) {
                               return isComparing(document) &&
                                      !document.revisions.measured().comparison->regions.empty();
                           },
                           inPanel(&ComparePanel::goToNext)});
    commands.add(
        section,
        {"compare-values", "Compare &Values", "Ctrl+Alt+R, V",
         "Run both models on the inputs of the Run panel", isComparing, [&shell](Document& document) {
             const Measured& measured = document.revisions.measured();
             startComparing(shell, document,
                            {.runs = true, .againstModel = measured.otherModel(), .side = measured.side});
         }});
    commands.add(section, {"first-divergence", "Go to the F&irst Divergence", "Ctrl+Alt+R, I",
                           "Go to the first node whose output is beyond the tolerances",
                           [=](Document& document) {
                               return valuesOf(document) != nullptr && valuesOf(document)->firstDivergence;
                           },
                           inPanel(&ComparePanel::goToDivergence)});
    commands.add(section, {"noisiest", "Go to the Noi&siest Node", "Ctrl+Alt+R, N",
                           "Go to the node that adds most to the error",
                           [=](Document& document) { return valuesOf(document) != nullptr; },
                           inPanel(&ComparePanel::goToNoisiest)});
    commands.add(section, {"save-chart", "Save C&hart…", "Ctrl+Alt+R, H",
                           "Save the chart of the error as SVG, PNG or PDF",
                           [=](Document& document) { return valuesOf(document) != nullptr; },
                           inPanel(&ComparePanel::saveChart)});
    commands.add(section, {"stop-comparing", "Stop Co&mparing", "Ctrl+Alt+R, Q",
                           "Show this model alone again", isComparing, [](Document& document) {
                               Measured rest = document.revisions.measured();
                               rest.dropComparison();
                               document.revisions.setMeasured(std::move(rest));
                           }});
}

} // namespace

void installCompare(Shell& shell) {
    addChoices(shell, shell.commands().section("&Run", 2));
    addComparisonCommands(shell, shell.commands().section("&Run", 3));
    shell.addPanel({compareDock,
                    "Compare",
                    Side::Left,
                    [&shell](Document& document) {
                        rememberWeightsOnceShown(document);
                        auto& beside = document.add(new Beside(document, shell.workspace()));
                        QObject::connect(&document.part<MeasureSession>(), &MeasureSession::failedBeside,
                                         &beside, &Beside::showOtherNode);
                        return new ComparePanel(document, beside, shell.commands(), otherTabsOf(shell));
                    },
                    {},
                    "Ctrl+Alt+R, C"});
}

} // namespace opscope
