#include "ui/shell/presentation.h"

#include "core/report/text_report.h"
#include "ui/canvas/canvas.h"
#include "ui/panels/query_editor.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QToolBar>
#include <QVBoxLayout>

namespace opscope {
namespace {

constexpr double enlargement = 1.6;

} // namespace

Presentation::Presentation(Session& session, QMainWindow& window, Canvas& canvas)
    : session_(session), window_(window), canvas_(canvas) {
    setObjectName("presentation");
    hide();
}

void Presentation::build() {
    auto* editor = new QueryEditor(session_);
    editor->setFixedHeight(qRound(2 * enlargement * fontMetrics().lineSpacing()) + 20);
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
        count->setText(session_.match.answer() ? toQt(countText(*session_.match.answer())) : "");
    };
    connect(&session_.match, &MatchSession::answerChanged, this, showCount);
    connect(leave, &QToolButton::clicked, this, &Presentation::toggle);
    showCount();
}

void Presentation::toggle() {
    if (layout() == nullptr)
        build();
    const QPointF middle = canvas_.camera().visibleArea().center();
    if (isOn()) {
        window_.centralWidget()->setStyleSheet({});
        window_.restoreState(std::exchange(arrangement_, {}));
    } else {
        arrangement_ = window_.saveState();
        for (QWidget* dock : window_.findChildren<QDockWidget*>())
            dock->hide();
        window_.findChild<QToolBar*>()->hide();
        window_.centralWidget()->setStyleSheet(
            QString("* { font-size: %1pt; }").arg(qRound(window_.font().pointSizeF() * enlargement)));
    }
    setVisible(isOn());
    window_.layout()->activate();
    canvas_.zoomBy(isOn() ? enlargement : 1 / enlargement);
    canvas_.centreOn(middle);
    emit toggled(isOn());
}

} // namespace opscope
