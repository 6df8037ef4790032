#include "ui/outline/cost_columns.h"
#include "ui/outline/find_field.h"
#include "ui/outline/outline_panel.h"
#include "ui/shell/shell.h"
#include "ui/widgets/looks.h"

#include <QBoxLayout>

namespace opscope {
namespace {

QWidget* makeOutline(Shell& shell, Document& document) {
    auto* outline = new OutlinePanel(document.view, document.selection);
    QObject::connect(outline, &OutlinePanel::menuRequested, &shell, [&shell](const QPoint& onScreen) {
        shell.commands().popUp({Context::Selection}, onScreen);
    });
    QObject::connect(outline, &OutlinePanel::costsInView, &document.add(new CostColumns(document)),
                     &CostColumns::setWanted);
    auto* panel = new QWidget;
    auto* switches = new QHBoxLayout;
    switches->setContentsMargins(10, 6, 10, 6);
    switches->setSpacing(2);
    QToolButton* types = makeButton("segment", "outlineTypes", "Types", "Show each node's operator type");
    QToolButton* costs =
        makeButton("segment", "outlineCosts", "Costs", "Show and sort by what each module costs");
    for (QToolButton* button : {types, costs}) {
        button->setCheckable(true);
        button->setAutoExclusive(true);
        switches->addWidget(button);
    }
    QLabel* hint = makeLabel("muted", "Give sizes for numbers");
    switches->addStretch();
    switches->addWidget(hint);
    const auto showHint = [hint, costs, &document] {
        hint->setVisible(costs->isChecked() && hasModel(document) &&
                         !document.revisions.sizedModel()->inference->freeSizes.empty());
    };
    showHint();
    QObject::connect(costs, &QToolButton::toggled, hint, showHint);
    QObject::connect(&document.graph, &GraphModel::costsChanged, hint, showHint);
    types->setChecked(true);
    QObject::connect(costs, &QToolButton::toggled, outline, &OutlinePanel::showCosts);
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(switches);
    layout->addWidget(outline, 1);
    panel->setFocusProxy(outline);
    return panel;
}

} // namespace

void installOutline(Shell& shell) {
    shell.addPanel({"outlineDock", "Outline", Side::Left,
                    [&shell](Document& document) { return makeOutline(shell, document); }});

    QWidget* fields = shell.makeStack([](Document& document) {
        auto* field = new FindField(document.revisions, document.view, document.selection);
        QObject::connect(field, &FindField::reported, &document.notices, &Notices::mentioned);
        return field;
    });
    fields->setMinimumWidth(230);
    fields->setMaximumWidth(318);
    fields->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    Commands& commands = shell.commands();
    commands.addToEndOfToolBar(fields);
    commands.add(commands.section("&Edit", 2),
                 {"find", "&Find…", "Ctrl+F", "Find a node or value by name or type", hasModel,
                  [](Document& document) {
                      document.part<FindField>().setFocus();
                      document.part<FindField>().selectAll();
                  }});
}

} // namespace opscope
