#include "ui/learn/exercise_box.h"

#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace opscope {
namespace {

/// Markdown's backquotes, and no other markup: a label would follow links and load pictures.
QString withCode(const QString& text) {
    static const QRegularExpression code("`([^`]*)`");
    static const QRegularExpression strong(R"(\*\*([^*]+)\*\*)");
    static const QRegularExpression emphasis(R"((?<=^|\s)\*(\w[^*]*)\*)");
    return text.toHtmlEscaped()
        .replace(code, "<code>\\1</code>")
        .replace(strong, "<b>\\1</b>")
        .replace(emphasis, "<i>\\1</i>");
}

QString differenceText(const Difference& difference) {
    QStringList parts;
    if (!difference.missing.empty())
        parts << toQt(counted(difference.missing.size(), "node")) + " missing";
    if (!difference.extra.empty())
        parts << toQt(counted(difference.extra.size(), "node")) + " extra";
    return parts.join(", ");
}

} // namespace

ExerciseBox::ExerciseBox(LessonSession& lessons)
    : lessons_(lessons),
      verdict_(makeLabel("muted")),
      hint_(makeLabel("muted")),
      nextHint_(makeButton("link", "nextHint", {}, "Hints come one at a time, and the solution last")),
      start_(makeButton("link", "startExercise", "Start Me Off", "Put a first attempt into the editor")),
      otherModel_(makeButton("link", "otherModel", {}, "Open that model, with the wrong nodes marked")) {
    setObjectName("exerciseBox");
    verdict_->setObjectName("verdict");
    hint_->setObjectName("hint");
    for (QLabel* label : {verdict_, hint_}) {
        label->setTextFormat(Qt::RichText);
        label->setWordWrap(true);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    auto* check = new QPushButton("Check");
    check->setObjectName("checkAnswer");
    check->setProperty("look", "primary");
    check->setToolTip("Compare what the editor's query matches with the solution, in two models");
    auto* row = new QHBoxLayout;
    row->addWidget(check);
    row->addStretch();
    row->addWidget(start_);
    row->addWidget(nextHint_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 8, 8, 8);
    layout->addWidget(hint_);
    layout->addWidget(verdict_);
    layout->addWidget(otherModel_);
    layout->addLayout(row);

    connect(check, &QPushButton::clicked, &lessons, &LessonSession::check);
    connect(nextHint_, &QToolButton::clicked, this, &ExerciseBox::giveHint);
    connect(start_, &QToolButton::clicked, this,
            [this] { emit queryOffered(toQt(lessons_.page().exercise->start)); });
    connect(otherModel_, &QToolButton::clicked, this, [this] { emit modelWanted(wrongModel()); });
    connect(&lessons, &LessonSession::pageChanged, this, &ExerciseBox::startPage);
    connect(&lessons, &LessonSession::verdictChanged, this, &ExerciseBox::showVerdict);
    startPage();
}

void ExerciseBox::startPage() {
    setVisible(lessons_.folder() != nullptr && lessons_.page().exercise);
    if (isHidden())
        return;
    hintsGiven_ = 0;
    hint_->hide();
    nextHint_->setText(lessons_.page().exercise->hints.empty() ? "Solution" : "Hint");
    start_->setHidden(lessons_.page().exercise->start.empty());
    showVerdict();
}

void ExerciseBox::giveHint() {
    const Exercise& exercise = *lessons_.page().exercise;
    if (hintsGiven_ == exercise.hints.size()) {
        emit queryOffered(toQt(exercise.solution));
        return;
    }
    hint_->setText(QString("Hint %1 of %2: ").arg(hintsGiven_ + 1).arg(exercise.hints.size()) +
                   withCode(toQt(exercise.hints[hintsGiven_])));
    hint_->show();
    emit spoke();
    nextHint_->setText(++hintsGiven_ == exercise.hints.size() ? "Solution" : "Next Hint");
}

std::size_t ExerciseBox::wrongModel() const {
    const std::size_t shown = lessons_.shownModel().value_or(0);
    return (*lessons_.verdict())->onModel[shown].isNone() ? 1 - shown : shown;
}

void ExerciseBox::showVerdict() {
    const std::optional<Result<Verdict>>& verdict = lessons_.verdict();
    const bool isSolved =
        lessons_.folder() != nullptr && Lessons::isSolved(*lessons_.folder(), lessons_.page());
    const bool isWrong = verdict && *verdict && !(*verdict)->isRight();
    const bool isWrongElsewhere = isWrong && wrongModel() != lessons_.shownModel();
    QString text = isSolved ? "✓ You have solved this one." : "";
    if (verdict && !*verdict) {
        text = asSentence(verdict->error().message).toHtmlEscaped();
    } else if (isWrong) {
        const QString name = shown(lessons_.lesson().models[wrongModel()].filename().string());
        text = (isWrongElsewhere
                    ? (lessons_.shownModel() ? "Right in this model, but not in " : "Not right in ") +
                          name.toHtmlEscaped()
                    : "Not yet") +
               ": " + differenceText((*verdict)->onModel[wrongModel()]) + ". " +
               withCode(toQt((*verdict)->advice));
        otherModel_->setText(withoutMnemonic("Show " + name));
    } else if (verdict) {
        text = lessons_.lesson().models[0] == lessons_.lesson().models[1] ? "✓ Right."
                                                                          : "✓ Right, in both models.";
        hint_->hide();
    }
    setLook(verdict_, verdict && (isWrong || !*verdict) ? "warning" : "success");
    verdict_->setText(text);
    verdict_->setHidden(text.isEmpty());
    otherModel_->setVisible(isWrongElsewhere);
    if (verdict)
        emit spoke();
}

} // namespace opscope
