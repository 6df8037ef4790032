#include "ui/tour/lesson_strip.h"

#include "ui/learn/exercise_box.h"
#include "ui/learn/learn_panel.h"
#include "ui/learn/lesson_text.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QShortcut>
#include <QVBoxLayout>

namespace opscope {

LessonStrip::LessonStrip(Document& document) : document_(document), lesson_(document.part<LessonSession>()) {
    setObjectName("lessonStrip");
    hide();
    connect(&lesson_, &LessonSession::pageChanged, this, &LessonStrip::showPage);
    connect(&document.view, &ViewSession::themeChanged, this, &LessonStrip::showPage);
}

void LessonStrip::build() {
    text_ = new LessonText;
    auto* exercise = new ExerciseBox(lesson_);
    back_ = makeButton("link", "previousStep", "‹ Back", "The page before (Page Up)");
    next_ = makeButton("link", "nextStep", "Next ›", "The next page (Page Down)");
    pageNumber_ = makeLabel("muted");
    pageNumber_->setObjectName("stepNumber");
    auto* turning = new QHBoxLayout;
    turning->setContentsMargins(4, 4, 4, 4);
    turning->addWidget(back_, 1, Qt::AlignLeft);
    turning->addWidget(pageNumber_);
    turning->addWidget(next_, 1, Qt::AlignRight);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(text_, 1);
    column->addWidget(exercise);
    column->addLayout(turning);

    connect(back_, &QToolButton::clicked, this, [this] { turn(-1); });
    connect(next_, &QToolButton::clicked, this, [this] { turn(1); });
    // These are what a presenter's remote control sends.
    new QShortcut(Qt::Key_PageUp, this, back_, &QToolButton::click);
    new QShortcut(Qt::Key_PageDown, this, next_, &QToolButton::click);
    auto* panel = &document_.part<LearnPanel>();
    connect(text_, &LessonText::linkChosen, panel, &LearnPanel::follow);
    connect(exercise, &ExerciseBox::queryOffered, panel, &LearnPanel::offerQuery);
    connect(exercise, &ExerciseBox::modelWanted, panel, &LearnPanel::showVerdictIn);
}

void LessonStrip::turn(int by) {
    document_.trace.close();
    lesson_.turnTo(by < 0 ? lesson_.pageNumber() - 1 : lesson_.pageNumber() + 1);
}

void LessonStrip::setPresenting(bool isPresenting) {
    isPresenting_ = isPresenting;
    showPage();
}

void LessonStrip::showPage() {
    const bool isWanted = isPresenting_ && lesson_.folder() != nullptr;
    if (isWanted && layout() == nullptr)
        build();
    setVisible(isWanted);
    if (!isWanted)
        return;
    setFixedWidth(std::max(window()->width() * 3 / 10, 380));
    const std::size_t count = lesson_.lesson().pages.size();
    text_->present(toQt("## " + lesson_.page().title + "\n\n" + lesson_.page().markdown),
                   lesson_.folder()->path, document_.view.theme());
    pageNumber_->setText(QString("%1 of %2").arg(lesson_.pageNumber() + 1).arg(count));
    back_->setEnabled(lesson_.pageNumber() > 0);
    next_->setEnabled(lesson_.pageNumber() + 1 < count);
}

} // namespace opscope
