#include "ui/shell/menus.h"

#include "core/io/load_model.h"
#include "ui/canvas/canvas.h"
#include "ui/panels/find_field.h"
#include "ui/render/strings.h"
#include "ui/shell/appearance.h"
#include "ui/shell/export_dialog.h"
#include "ui/shell/file_commands.h"
#include "ui/shell/main_window.h"
#include "ui/shell/welcome_page.h"
#include "ui/widgets/looks.h"

#include <QActionGroup>
#include <QApplication>
#include <QDockWidget>
#include <QFile>
#include <QKeyEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QToolBar>

namespace opscope {
namespace {

constexpr double zoomStep = 1.25;

QKeySequence keys(const char* text) {
    return {QString::fromLatin1(text)};
}

} // namespace

Menus::Menus(MainWindow& window) : window_(window), session_(window.session_) {
    QMenuBar& bar = *window.menuBar();
    buildFileMenu(*bar.addMenu("&File"));
    buildEditMenu(*bar.addMenu("&Edit"));
    buildViewMenu(*bar.addMenu("&View"));
    buildInspectMenu(*bar.addMenu("&Inspect"));
    buildPatternMenu(*bar.addMenu("&Pattern"));
    buildTransformMenu(*bar.addMenu("&Transform"));
    buildLearnMenu(*bar.addMenu("&Learn"));
    buildHelpMenu(*bar.addMenu("&Help"));
    buildToolBar();

    connect(&session_.view, &ViewSession::overlayChanged, this, &Menus::refresh);
    connect(&session_.view, &ViewSession::settingsChanged, this, &Menus::refresh);
    connect(&session_.query.undoStack(), &QUndoStack::indexChanged, this, &Menus::refresh);
    connect(&window.selection_, &GraphSelection::changed, this, &Menus::refresh);
    connect(&session_.view, &ViewSession::themeChanged, this, &Menus::paintIcons);
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* now) {
        if (window_.isAncestorOf(now))
            now->installEventFilter(this);
    });
    refresh();
    paintIcons();
}

// A text field would claim Ctrl+Z for an undo of its own, and on X11 Ctrl+E, H, K and U for Emacs's editing
// keys.
bool Menus::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride)
        return false;
    const QKeySequence pressed(static_cast<QKeyEvent*>(event)->keyCombination());
    return std::ranges::any_of(
        actions_, [&](const auto& entry) { return entry.second.first->shortcuts().contains(pressed); });
}

Menus::~Menus() {
    delete exportDialog_;
}

QAction* Menus::add(QMenu& menu, const Command& command, const std::function<void()>& run) {
    QAction* action = menu.addAction(command.text, this, run);
    action->setObjectName(command.name);
    action->setShortcut(command.shortcut);
    action->setStatusTip(command.help);
    action->setToolTip(
        command.help +
        (command.shortcut.isEmpty() ? "" : " (" + command.shortcut.toString(QKeySequence::NativeText) + ")"));
    action->setIconVisibleInMenu(false);
    menu.setToolTipsVisible(true);
    actions_[command.name] = {action, command.need};
    return action;
}

void Menus::addPreference(QMenu& menu, const Command& command, bool Preferences::* flag) {
    QAction* action = add(menu, command, [this, flag] {
        window_.preferences_.*flag = !(window_.preferences_.*flag);
        window_.applyPreferences();
    });
    action->setCheckable(true);
    action->setChecked(window_.preferences_.*flag);
}

void Menus::buildFileMenu(QMenu& menu) {
    FileCommands* files = window_.files_;
    add(menu, {"open", "&Open Model…", QKeySequence::Open, "Open an ONNX model"},
        [files] { files->browseForModel(); });
    QMenu* recent = menu.addMenu("Open &Recent");
    recent->setObjectName("recent");
    connect(&menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : Preferences::recentModels())
            recent->addAction(withoutMnemonic(path), this, [this, path] { window_.open({path}); });
        recent->setEnabled(!recent->isEmpty());
    });
    QMenu* samples = menu.addMenu("Open Sa&mple");
    for (const Sample& sample : bundledSamples())
        samples->addAction(withoutMnemonic(toQt(sample.query.title)), this,
                           [files, sample] { files->openSample(sample); });
    add(menu,
        {"reload", "Reloa&d", keys("F5"), "Read the model's file again, keeping the query and the view",
         Need::Model},
        [this] { window_.reload(); });
    addSaveModel(menu);
    menu.addSeparator();
    add(menu, {"open-query", "Open Q&uery…", keys("Ctrl+Shift+O"), "Open an .opq file"},
        [files] { files->browseForQuery(); });
    add(menu,
        {"save-query", "&Save Query", QKeySequence::Save, "Save the query as an .opq file", Need::Query},
        [files] { files->saveQuery(false); });
    add(menu,
        {"save-query-as", "Save Query &As…", keys("Ctrl+Shift+S"), "Save the query under another name",
         Need::Query},
        [files] { files->saveQuery(true); });
    menu.addSeparator();
    add(menu,
        {"export", "&Export Picture…", keys("Ctrl+E"), "Export a picture as SVG, PNG, PDF or DOT",
         Need::Picture},
        [this] {
            if (exportDialog_ == nullptr)
                exportDialog_ = new ExportDialog(session_, *window_.canvas_, &window_);
            exportDialog_->present();
        });
    add(menu,
        {"export-names", "Export Node &Names…", keys("Ctrl+Shift+E"),
         "Save the names of the current match or path, or of all", Need::Matches},
        [files] { files->saveNames(); });
    menu.addSeparator();
    add(menu, {"quit", "&Quit", keys("Ctrl+Q"), "Close the window"}, [this] { window_.close(); });
}

void Menus::buildEditMenu(QMenu& menu) {
    QUndoStack* stack = &session_.query.undoStack();
    add(menu, {"undo", "&Undo", QKeySequence::Undo, "Undo the last rewrite or edit of the query"},
        [stack] { stack->undo(); });
    add(menu, {"redo", "&Redo", keys("Ctrl+Shift+Z"), "Redo what was undone"}, [stack] {
        stack->redo();
    })->setShortcuts({keys("Ctrl+Shift+Z"), keys("Ctrl+Y")});
    menu.addSeparator();
    add(menu,
        {"copy-picture", "Copy &Picture", keys("Ctrl+Shift+C"), "Copy the visible part to the clipboard",
         Need::Picture},
        [this] {
            const FigureOptions options{.scope = FigureOptions::Scope::VisiblePart,
                                        .theme = &session_.view.theme()};
            session_.exporter.copy(
                session_.exporter.prepare(options, window_.canvas_->camera().visibleArea()));
        });
    QMenu& names = *menu.addMenu("Copy Node &Names");
    const auto addNames = [&](const char* name, const QString& text, const char* shortcut,
                              NameFormat format) {
        add(names,
            {name, text, keys(shortcut), "Copy the names of the current match or path, or of all",
             Need::Matches},
            [this, format] { session_.exporter.copyNames(format); });
    };
    addNames("copy-text", "As &Text", "Ctrl+J, T", NameFormat::Text);
    addNames("copy-json", "As &JSON", "Ctrl+J, J", NameFormat::Json);
    addNames("copy-csv", "As &CSV", "Ctrl+J, C", NameFormat::Csv);
    addNames("copy-python", "As a &Python List", "Ctrl+J, P", NameFormat::Python);
    menu.addSeparator();
    add(menu, {"find", "&Find…", QKeySequence::Find, "Find a node or value by name or type", Need::Model},
        [this] {
            window_.find_->setFocus();
            window_.find_->selectAll();
        });
}

void Menus::buildViewMenu(QMenu& menu) {
    Canvas* canvas = window_.canvas_;
    ViewSession* view = &session_.view;
    add(menu, {"zoom-in", "Zoom &In", keys("Ctrl++"), "Zoom in", Need::Picture}, [canvas] {
        canvas->zoomBy(zoomStep);
    })->setShortcuts({keys("Ctrl++"), keys("Ctrl+=")});
    add(menu, {"zoom-out", "Zoom &Out", QKeySequence::ZoomOut, "Zoom out", Need::Picture},
        [canvas] { canvas->zoomBy(1 / zoomStep); });
    add(menu, {"actual-size", "&Actual Size", keys("Ctrl+1"), "Zoom to 100%", Need::Picture},
        [canvas] { canvas->zoomBy(1 / canvas->camera().zoom()); });
    add(menu, {"fit", "&Fit", keys("Ctrl+0"), "Show the whole picture", Need::Picture},
        [canvas] { canvas->fit(); });
    menu.addSeparator();
    add(menu, {"only-matches", "Only &Matches", keys("Ctrl+M"), "Lay out the match alone", Need::Model},
        [view] {
            view->change([](ViewSettings& settings) {
                settings.onlyMatches = !settings.onlyMatches;
                settings.focus = {};
            });
        })
        ->setCheckable(true);
    add(menu,
        {"focus", "Foc&us on Selected Node", keys("Ctrl+K"),
         "Show just the neighbourhood of the selected node", Need::Node},
        [this, view] {
            const Item item = window_.selection_.currentItem();
            view->change([&](ViewSettings& settings) {
                settings.focus = settings.focus ? NodeId() : std::get<NodeId>(item);
            });
        })
        ->setCheckable(true);
    addPreference(menu,
                  {"hide-shapes", "&Hide Shape Arithmetic", keys("Ctrl+H"),
                   "Tuck away the nodes that only compute shapes", Need::Model},
                  &Preferences::hidesShapeArithmetic);
    QMenu* folds = menu.addMenu("&Groups");
    folds->menuAction()->setToolTip("Fold and unfold groups");
    actions_["fold"] = {folds->menuAction(), Need::Model};
    folds->menuAction()->setIconVisibleInMenu(false);
    buildFoldMenu(*folds);
    add(menu,
        {"back", "&Back to the Outer Graph", keys("Alt+Left"), "Leave this body or function", Need::Model},
        [view] {
            const std::vector<GraphId> trail = view->settings().trail;
            view->enter(trail[std::max<std::size_t>(trail.size(), 2) - 2]);
        });
    menu.addSeparator();
    addPreference(menu, {"left-right", "&Left to Right", keys("Ctrl+L"), "Let the graph flow to the right"},
                  &Preferences::leftRight);
    buildDetailMenu(*menu.addMenu("&Details"));
    addPreference(menu, {"show-minimap", "Minima&p", keys("Ctrl+G, M"), "Show the whole graph in a corner"},
                  &Preferences::showsMinimap);
    addPreference(menu,
                  {"wheel", "&Wheel Zooms", keys("Ctrl+G, Z"),
                   "Zoom with the wheel and scroll with Shift, instead of zooming with Ctrl"},
                  &Preferences::wheelZooms);
    buildThemeMenu(*menu.addMenu("&Theme"));
    QMenu* panels = menu.addMenu("Panel&s");
    actions_["panels"] = {panels->menuAction(), Need::Model};
    for (int number = 1; const QDockWidget* dock : window_.docks_) {
        panels->addAction(dock->toggleViewAction());
        dock->toggleViewAction()->setShortcut(QKeySequence(QString("Ctrl+G, %1").arg(number++)));
        dock->toggleViewAction()->setStatusTip("Show or hide this panel");
    }
}

void Menus::buildDetailMenu(QMenu& menu) {
    addPreference(menu, {"names", "&Names", keys("Ctrl+G, N"), "Write each node's name under its type"},
                  &Preferences::showsNames);
    addPreference(menu, {"shapes", "&Shapes", keys("Ctrl+G, S"), "Write each value's shape on its wire"},
                  &Preferences::showsShapes);
    addPreference(menu, {"attributes", "&Attributes", keys("Ctrl+G, A"), "List each node's attributes"},
                  &Preferences::showsAttributes);
    addPreference(menu, {"weights", "&Weights", keys("Ctrl+G, W"), "List the constants that each node reads"},
                  &Preferences::showsWeights);
}

void Menus::buildFoldMenu(QMenu& menu) {
    const auto addFolding = [&](const Command& command,
                                const std::function<Folding(const Revision&, Folding)>& fold) {
        return add(menu, command, [this, fold] {
            session_.view.change([&](ViewSettings& settings) {
                settings.folding = fold(*session_.model.revision(), settings.folding);
            });
        });
    };
    addFolding({"unfold", "&Unfold All", keys("Ctrl+U"), "Draw every node, with no groups", Need::Model},
               [](const Revision&, const Folding&) { return Folding(); });
    addFolding(
        {"overview", "As When &Opened", keys("Ctrl+G, O"), "Fold a large graph to its overview", Need::Model},
        [](const Revision& revision, const Folding&) {
            return Folding::initial(*revision.model, revision.outline);
        });
    addFolding({"open-matches", "Open Groups with &Matches", keys("Ctrl+Shift+G"),
                "Open every group that holds a match", Need::Matches},
               [this](const Revision& revision, Folding folding) {
                   for (const NodeId node : session_.match.answer()->nodes())
                       folding.openWayTo(revision.outline, revision.outline.groupOf[node.index]);
                   return folding;
               });
    menu.addSeparator();
    constexpr std::array depthNames{"depth-0", "depth-1", "depth-2", "depth-3", "depth-4"};
    for (std::uint32_t depth = 0; depth < depthNames.size(); ++depth) {
        addFolding({depthNames[depth], depth == 0 ? "&Close All" : QString("Open to Depth &%1").arg(depth),
                    QKeySequence(QString("Alt+%1").arg(depth)),
                    "Open the groups down to this depth, and close the rest", Need::Model},
                   [depth](const Revision& revision, const Folding& before) {
                       Folding folding = Folding::toDepth(revision.outline, depth);
                       folding.stacksRuns = before.stacksRuns;
                       return folding;
                   });
    }
    menu.addSeparator();
    addFolding({"stack", "&Stack Identical Layers", keys("Ctrl+Shift+K"),
                "Show a run of closed, identical layers as one box", Need::Model},
               [](const Revision&, Folding folding) {
                   folding.stacksRuns = !folding.stacksRuns;
                   return folding;
               })
        ->setCheckable(true);
}

void Menus::buildThemeMenu(QMenu& menu) {
    auto* themes = new QActionGroup(this);
    for (const auto& [name, text, shortcut] : {std::tuple("system", "As the &System", "Ctrl+G, T"),
                                               {"light", "&Light", "Ctrl+G, L"},
                                               {"dark", "&Dark", "Ctrl+G, D"}}) {
        QAction* action =
            add(menu, {name, text, keys(shortcut), "Choose the colours"}, [this, theme = QString(name)] {
                window_.preferences_.theme = theme;
                window_.applyPreferences();
            });
        themes->addAction(action)->setCheckable(true);
        action->setChecked(window_.preferences_.theme == name);
    }
}

void Menus::buildHelpMenu(QMenu& menu) {
    add(menu, {"about", "&About Opscope", keys("Shift+F1"), "Show the versions of Opscope and its libraries"},
        [this] {
            auto* about = new QMessageBox(QMessageBox::NoIcon, "About Opscope",
                                          "<h3>Opscope " + QApplication::applicationVersion() + "</h3>",
                                          QMessageBox::Close, &window_);
            about->setIconPixmap(QApplication::windowIcon().pixmap(QSize(64, 64)));
            about->setInformativeText(QString("An explorer for ONNX graphs, under the Apache License "
                                              "2.0.\n\nBuilt with ONNX %1, Qt %2 and Graphviz.")
                                          .arg(toQt(onnxVersion()), qVersion()));
            about->setAttribute(Qt::WA_DeleteOnClose);
            about->open();
        });
}

void Menus::buildToolBar() {
    QToolBar& bar = *window_.addToolBar("Tools");
    bar.setObjectName("toolBar");
    bar.setMovable(false);
    bar.setIconSize({18, 18});
    bar.toggleViewAction()->setVisible(false);
    const auto addButton = [&](const char* name, const QString& label = {}) {
        QAction* action = actions_.at(name).first;
        bar.addAction(action);
        auto* button = qobject_cast<QToolButton*>(bar.widgetForAction(action));
        button->setPopupMode(QToolButton::InstantPopup);
        if (!label.isEmpty()) {
            action->setIconText(label);
            button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        }
    };
    addButton("open", "Open");
    addButton("export", "Export");
    addButton("extract", "Extract");
    bar.addSeparator();
    for (const char* name : {"undo", "redo"})
        addButton(name);
    bar.addSeparator();
    for (const char* name : {"zoom-out", "zoom-in", "fit", "left-right"})
        addButton(name);
    bar.addSeparator();
    addButton("only-matches", "Only Matches");
    addButton("hide-shapes", "Hide Shape Arithmetic");
    addButton("fold", "Groups");
    bar.addSeparator();
    addButton("step-through", "Step Through");

    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar.addWidget(gap);
    window_.find_->setMaximumWidth(318);
    actions_["find-field"] = {bar.addWidget(window_.find_), Need::Model};
}

bool Menus::isMet(Need need) const {
    switch (need) {
    case Need::Model: return session_.model.revision() != nullptr;
    case Need::Picture: return session_.view.scene() != nullptr;
    case Need::Matches: return session_.match.hasMatches();
    case Need::Query: return !session_.query.text().isEmpty();
    case Need::Steps: return session_.trace.stepCount() > 0;
    case Need::FreePin: return session_.pins.canPin();
    case Need::Selection: return window_.selection_.hasNodes();
    case Need::Node:
        return session_.view.settings().focus ||
               std::holds_alternative<NodeId>(window_.selection_.currentItem());
    default: return true;
    }
}

void Menus::refresh() {
    for (const auto& [name, entry] : actions_) {
        if (entry.second != Need::Nothing)
            entry.first->setEnabled(isMet(entry.second));
    }
    const ViewSettings& settings = session_.view.settings();
    actions_.at("undo").first->setEnabled(session_.query.undoStack().canUndo());
    actions_.at("redo").first->setEnabled(session_.query.undoStack().canRedo());
    actions_.at("only-matches").first->setChecked(settings.onlyMatches && !settings.focus);
    actions_.at("focus").first->setChecked(static_cast<bool>(settings.focus));
    actions_.at("stack").first->setChecked(settings.folding.stacksRuns);
}

void Menus::paintIcons() {
    for (const auto& [name, entry] : actions_) {
        if (QFile::exists(":/icons/" + toQt(name) + ".svg"))
            entry.first->setIcon(themedIcon(toQt(name), session_.view.theme()));
    }
}

} // namespace opscope
