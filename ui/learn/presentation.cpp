#include "ui/learn/presentation.h"

#include "core/report/text_report.h"
#include "ui/query/query_editor.h"
#include "ui/render/strings.h"
#include "ui/shell/shell.h"
#include "ui/widgets/looks.h"

#include <QVBoxLayout>

namespace opscope {

Presentation::Presentation(Document& document) : document_(document) {
    setObjectName("presentation");
    hide();
}

void Presentation::build() {
    auto* editor = new QueryEditor(document_);
    editor->setPlaceholderText("Type a query");
    editor->setFixedHeight(qRound(2 * enlargementWhenPresenting * fontMetrics().lineSpacing()) + 20);
    QLabel* count = makeLabel("summary");
    count->setObjectName("presentedCount");
    QToolButton* leave = makeButton("link", "leavePresentation", "Leave", "Leave presentation mode (F11)");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 8, 8, 8);
    row->setSpacing(14);
    row->addWidget(editor, 1);
    row->addWidget(count);
    row->addWidget(leave);

    const auto showCount = [this, count] {
        count->setText(document_.match.answer() ? toQt(countText(*document_.match.answer())) : "");
    };
    connect(&document_.match, &MatchSession::answerChanged, this, showCount);
    connect(leave, &QToolButton::clicked, this, &Presentation::leaveRequested);
    showCount();
}

void Presentation::setPresenting(bool isPresenting) {
    if (isPresenting != isHidden())
        return;
    if (layout() == nullptr)
        build();
    parentWidget()->setStyleSheet(
        isPresenting ? QString("* { font-size: %1pt; }")
                           .arg(qRound(window()->font().pointSizeF() * enlargementWhenPresenting))
                     : QString());
    setVisible(isPresenting);
}

} // namespace opscope
