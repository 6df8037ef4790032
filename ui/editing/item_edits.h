#pragma once

#include "ui/shell/shell.h"

namespace opscope {

/// The commands that edit the selection or the matches, in the menu and in the context menus.
void addItemEdits(Shell& shell, Section section);

/// Brings up the Inspector's Edit page for the selection, with the focus in a field; see EditPage::focusOn().
void editInInspector(Shell& shell, Document& document, const QString& field);

} // namespace opscope
