#include "ui/help/shortcuts_page.h"

#include <QRegularExpression>

namespace opscope {
namespace {

QString escapedForMarkdown(QString text) {
    static const QRegularExpression sign(R"(([\\`*_\[\]<>|&~]))");
    return text.replace(sign, "\\\\1");
}

} // namespace

ManualPage pageOfShortcuts(const Commands& commands) {
    QString text =
        "# Shortcuts\n\nThese are the keys of the menus' commands. Where a comma parts two keys, press one "
        "after the other. The canvas has [keys of its own](window.md#moving-about).\n";
    QString menu;
    for (const Commands::Offer& command : commands.shortcuts()) {
        if (const QString top = command.category.section(" › ", 0, 0); std::exchange(menu, top) != top)
            text += "\n## " + top + "\n\n| Command | Keys | Does |\n|---|---|---|\n";
        const QString submenu = command.category.section(" › ", 1);
        text += QString("| %1 | `%2` | %3 |\n")
                    .arg(escapedForMarkdown((submenu.isEmpty() ? "" : submenu + " › ") + command.text),
                         QString(command.keys).replace("; ", "` or `"), escapedForMarkdown(command.help));
    }
    return {shortcutsPage, "Shortcuts", text};
}

} // namespace opscope
