#include "ui/retouch/retouch_commands.h"
#include "ui/shell/shell.h"

#include <QHBoxLayout>

namespace opscope {
namespace {

std::optional<Referent> selectedReferent(const Document& document) {
    return hasModel(document) ? referentOf(*document.view.outline(), document.selection.currentItem())
                              : std::nullopt;
}

std::vector<NodeId> nodesToHide(const Document& document) {
    std::vector<NodeId> nodes;
    for (const Item& item : document.selection.selectedItems()) {
        if (const auto* node = std::get_if<NodeId>(&item))
            nodes.push_back(*node);
    }
    return nodes;
}

/// Above the canvas: the title, and that something is hidden.
QWidget* makeTitleStrip(Document& document) {
    auto* strip = new QWidget;
    QLabel* title = makeLabel("summary");
    title->setObjectName("viewTitle");
    title->setAlignment(Qt::AlignCenter);
    title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QToolButton* hidden = makeButton("link", "showHidden", {}, "Show the hidden nodes again");
    auto* row = new QHBoxLayout(strip);
    row->setContentsMargins(12, 4, 8, 4);
    row->addWidget(title, 1);
    row->addWidget(hidden);
    strip->hide();
    const auto update = [=, &document] {
        const Retouches& retouches = document.retouches.shown();
        title->setText(toQt(retouches.title).simplified());
        hidden->setText(toQt("Show " + counted(retouches.hidden.size(), "hidden node")));
        hidden->setHidden(retouches.hidden.empty());
        strip->setHidden(retouches.title.empty() && retouches.hidden.empty());
    };
    QObject::connect(&document.retouches, &RetouchSession::changed, strip, update);
    QObject::connect(&document.revisions, &Revisions::changed, strip, update);
    QObject::connect(hidden, &QToolButton::clicked, &document.retouches, &RetouchSession::showHidden);
    QObject::connect(&document.revisions, &Revisions::loaded, strip, [&document] {
        if (const Missing& missing = document.retouches.missing(); !missing.empty())
            emit document.notices.warned(asSentence(missingNotice(missing, 8)));
    });
    return strip;
}

} // namespace

void installRetouch(Shell& shell) {
    shell.addToPage(Row::Bar, makeTitleStrip);
    Commands& commands = shell.commands();
    const Section section =
        commands.addSubmenu(commands.section("&Edit", 2), "Retouc&h the Picture", {}, hasModel);
    const auto hasReferent = [](Document& document) {
        return hasModel(document) && document.selection.currentItem() != Item();
    };
    const auto asking = [](void (*ask)(Document&, const Referent&, QWidget*)) {
        return [ask](Document& document) {
            if (const std::optional<Referent> referent = selectedReferent(document))
                ask(document, *referent, dialogParentOf(document));
        };
    };
    commands.add(section, {"rename", "&Rename in the Picture…", "F2",
                           "Show the selected box or value under another name; the model keeps its own",
                           hasReferent, asking(askForName)});
    commands.add(section, {"note", "Add or Edit a &Note…", "Shift+F2",
                           "Write a note that points at the selection", hasReferent, asking(askForNote)});
    commands.add(section, {"hide", "&Hide in the Picture", "Ctrl+Shift+H",
                           "Leave the selected nodes out, and lead the wires past them",
                           [](Document& document) { return static_cast<bool>(selectedNode(document)); },
                           [](Document& document) {
                               document.retouches.hide(nodesToHide(document));
                               document.selection.choose({});
                           }});
    commands.add(section, {"show-hidden", "&Show Hidden Nodes", "Ctrl+G, H", "Draw the hidden nodes again",
                           [](Document& document) { return !document.retouches.saved().hidden.empty(); },
                           [](Document& document) { document.retouches.showHidden(); }});
    commands.add(section, {"title", "Set the &Title…", "Ctrl+G, I", "Give the picture a title", hasModel,
                           [](Document& document) { askForTitle(document, dialogParentOf(document)); }});
    commands.add(section, {"clear-retouches", "Remove &All Retouches", "Ctrl+G, X",
                           "Remove the title, the names and the notes, and show what is hidden",
                           [](Document& document) { return document.retouches.saved() != SavedRetouches(); },
                           [](Document& document) { document.retouches.clear(); }});
    commands.addToContext(Context::Selection, 4, {"rename", "note", "hide"});
    commands.addToContext(Context::EmptyCanvas, 2, {"title"});
}

} // namespace opscope
