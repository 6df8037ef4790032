#pragma once

#include "core/onnx/notes.h"
#include "ui/render/theme.h"

class QTextDocument;

namespace opscope {

/// Fills `document` with an operator's documentation. Links in it become plain text.
void writeManual(QTextDocument& document, const Operator& op, const Manual& manual, const Theme& theme);

} // namespace opscope
