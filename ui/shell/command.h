#pragma once

#include "ui/document/document.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QString>

namespace opscope {

/// Something that the user can ask for. It acts on the document of the tab in front.
struct Command {
    using Condition = std::function<bool(Document&)>;

    /// Also the name of its icon, if resources/icons has one. Empty in a list that is made on demand.
    QString id;
    /// With "&" before the letter that chooses it in a menu.
    QString text;
    /// "Ctrl+E"; or several, as in "Ctrl+Shift+Z; Ctrl+Y".
    QString keys;
    QString help;
    /// Always, if this is empty.
    Condition isEnabled;
    std::function<void(Document&)> run;
    /// If it is set, the command is a switch.
    Condition isChecked;
};

/// Commands that are made when they are to be shown, such as one for each recent file.
using CommandList = std::function<std::vector<Command>(Document&)>;

inline bool hasModel(const Document& document) {
    return document.revisions.current() != nullptr;
}

inline bool hasPicture(const Document& document) {
    return document.view.scene() != nullptr;
}

inline bool hasQuery(const Document& document) {
    return !document.query.text().isEmpty();
}

inline bool hasMatches(const Document& document) {
    return document.match.hasMatches();
}

/// A name from a model, as part of a command's text.
inline QString inCommand(std::string_view name) {
    constexpr qsizetype longest = 48;
    const QString text = shown(name);
    return withoutMnemonic(text.size() > longest ? "…" + text.right(longest) : text);
}

/// The id that names nothing if the current item is no node.
inline NodeId selectedNode(const Document& document) {
    const Item item = document.selection.currentItem();
    return std::holds_alternative<NodeId>(item) ? std::get<NodeId>(item) : NodeId();
}

} // namespace opscope
