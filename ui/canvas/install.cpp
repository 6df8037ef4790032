#include "ui/canvas/canvas.h"
#include "ui/canvas/history_commands.h"
#include "ui/canvas/legend_card.h"
#include "ui/canvas/match_compass.h"
#include "ui/canvas/minimap.h"
#include "ui/canvas/size_fields.h"
#include "ui/canvas/view_bar.h"
#include "ui/canvas/view_commands.h"
#include "ui/shell/shell.h"
#include "ui/widgets/looks.h"

#include <QShortcut>
#include <QStatusBar>

namespace opscope {
namespace {

QWidget* makeCanvas(Shell& shell, Document& document) {
    auto* canvas = new Canvas(document.view, document.navigator, document.selection);
    auto* legend = new LegendCard(document.view, document.pins, document.query, canvas);
    document.add(new MatchCompass(document, canvas, {legend, canvas->findChild<Minimap*>()}));
    const auto applyPreferences = [canvas, &document, &workspace = shell.workspace()] {
        document.view.setOpensOnOverview(workspace.preferences().opensOnOverview);
        canvas->setMinimapWanted(workspace.preferences().showsMinimap);
        canvas->setWheelZooms(workspace.preferences().wheelZooms);
    };
    applyPreferences();
    QObject::connect(&shell.workspace(), &Workspace::preferencesChanged, canvas, applyPreferences);
    QObject::connect(&document, &Document::changed, canvas, [canvas, &document] {
        if (!hasModel(document))
            canvas->setPlaceholder(
                document.revisions.jobs().busy() ? "Opening…" : "Open a model to see the query's answer.");
    });
    QObject::connect(canvas, &Canvas::dimensionClicked, &document.origin, &OriginSession::ask);
    QObject::connect(canvas, &Canvas::escaped, &document, [&document] {
        document.match.setPick(std::nullopt);
        document.misses.show(std::nullopt);
    });
    QObject::connect(
        canvas, &Canvas::menuRequested, &shell, [&shell](bool isAboutSelection, const QPoint& onScreen) {
            shell.commands().popUp({isAboutSelection ? Context::Selection : Context::EmptyCanvas}, onScreen);
        });
    QObject::connect(&shell, &Shell::aboutToTogglePresenting, canvas, [&document](bool isPresenting) {
        document.navigator.magnify(isPresenting ? enlargementWhenPresenting : 1 / enlargementWhenPresenting);
    });
    return canvas;
}

QWidget* makeZoomLabel(const Document& document) {
    QLabel* label = makeLabel("muted");
    label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    label->setMinimumSize(56, 22);
    QObject::connect(&document.navigator, &Navigator::moved, label, [&document, label] {
        const double zoom = document.navigator.camera().zoom();
        label->setText(hasPicture(document) ? QString::number(100 * zoom, 'f', zoom < 0.1 ? 1 : 0) + "%  "
                                            : "");
    });
    return label;
}

} // namespace

void installCanvas(Shell& shell) {
    Commands& commands = shell.commands();
    addHistoryCommands(shell);
    shell.addToPage(Row::Bar, [&commands](Document& document) {
        auto* sizes = &document.add(new SizeFields(document.revisions));
        new QShortcut(Qt::Key_Escape, sizes, &document.origin, &OriginSession::clear,
                      Qt::WidgetWithChildrenShortcut);
        return new ViewBar(document.view, document.navigator,
                           {&commands.action("back"), &commands.action("forward")}, sizes);
    });
    shell.addToPage(Row::Centre, [&shell](Document& document) { return makeCanvas(shell, document); });
    shell.statusBar()->addPermanentWidget(shell.makeStack(makeZoomLabel));
    addViewCommands(shell);
    commands.add(commands.section("&Inspect", 2),
                 {"sizes", "Give Si&zes", "Ctrl+Alt+D", "Type sizes for the free dimensions of the inputs",
                  [](Document& document) { return !document.part<SizeFields>().isEmpty(); },
                  [](Document& document) { document.part<SizeFields>().focusFirst(); }});
}

} // namespace opscope
