#include "ui/transform/controls.h"

#include "ui/widgets/looks.h"

#include <QPushButton>

namespace opscope {

QPushButton* makePushButton(const char* name, const QString& text) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    return button;
}

QLabel* makeNotice(const char* name) {
    QLabel* notice = makeLabel("warning");
    notice->setObjectName(name);
    notice->setWordWrap(true);
    notice->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // A long name has no place to wrap at, and must not widen the window.
    notice->setMinimumWidth(1);
    notice->hide();
    return notice;
}

void setNotice(QLabel& notice, const QString& text, bool isError) {
    setLook(&notice, isError ? "error" : "warning");
    notice.setText(text);
    notice.setHidden(text.isEmpty());
}

} // namespace opscope
