#pragma once

#include "ui/shell/command.h"

/// The commands that add to a picture, for the canvas and for the export dialog's preview.
namespace opscope {

/// Each returns at once. `parent` is what the question lies over.
void askForName(Document& document, const Referent& referent, QWidget* parent);
void askForNote(Document& document, const Referent& referent, QWidget* parent);
void askForTitle(Document& document, QWidget* parent);

/// For one box, wire or frame: rename, note and hide.
std::vector<Command> retouchCommands(const Document& document, const Referent& referent, QWidget* parent);

} // namespace opscope
