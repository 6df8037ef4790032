#pragma once

#include <QString>

class QLabel;
class QPushButton;
class QWidget;

/// What the dialogs and the panel of this folder share.
namespace opscope {

/// A button that Return does not press.
QPushButton* makePushButton(const char* name, const QString& text);

/// A wrapping label for warnings and errors. It is hidden while it has nothing to say.
QLabel* makeNotice(const char* name);
void setNotice(QLabel& notice, const QString& text, bool isError = false);

} // namespace opscope
