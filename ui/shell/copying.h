#pragma once

class QWidget;

namespace opscope {

class Document;

/// Copies the text or the rows that are selected in `focused`, which may be null, or else the names of the
/// document's selected items, one on each line.
void copySelected(const QWidget* focused, Document& document);

} // namespace opscope
