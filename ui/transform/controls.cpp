#include "ui/transform/controls.h"

#include "ui/render/strings.h"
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

QString asSentences(const std::vector<std::string>& messages, const QString& between) {
    constexpr std::size_t mostShown = 4;
    QStringList sentences;
    for (const std::string& message : std::span(messages).first(std::min(messages.size(), mostShown)))
        sentences << asSentence(message);
    if (messages.size() > mostShown)
        sentences << toQt("And " + counted(messages.size() - mostShown, "more warning") + ".");
    return sentences.join(between);
}

QString nameAfterModel(const Session& session, const QString& ending) {
    return shown(session.model.revision()->model->path.stem().string()) + ending;
}

} // namespace opscope
