#include "ui/tour/tour_dialog.h"

#include "ui/render/strings.h"
#include "ui/widgets/file_choice.h"
#include "ui/widgets/looks.h"

#include <QCheckBox>
#include <QListWidget>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QVBoxLayout>

namespace opscope {
namespace {

template <typename Field>
Field* makeTourField(const char* name, const QString& purpose) {
    auto* field = new Field;
    field->setObjectName(name);
    field->setPlaceholderText(purpose);
    field->setAccessibleName(purpose);
    return field;
}

} // namespace

TourDialog::TourDialog(Document& document, QWidget* parent)
    : QDialog(parent),
      session_(document.part<TourSession>()),
      title_(makeTourField<QLineEdit>("tourTitle", "The tour's title")),
      steps_(new QListWidget),
      stepFields_(new QWidget),
      stepTitle_(makeTourField<QLineEdit>("stepTitle", "The step's title")),
      stepText_(makeTourField<QPlainTextEdit>("stepText", "A few lines for the learner")),
      isExercise_(new QCheckBox("An exercise, with this step's query as its solution")),
      state_(makeLabel("muted")) {
    setObjectName("tourDialog");
    setWindowTitle("Make a Tour");
    steps_->setObjectName("tourSteps");
    steps_->setAccessibleName("The steps. Double-click one to see its view.");
    steps_->setToolTip("Double-click a step to see its view");
    steps_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    stepText_->setTabChangesFocus(true);
    isExercise_->setObjectName("stepIsExercise");
    state_->setWordWrap(true);
    auto* fields = new QVBoxLayout(stepFields_);
    fields->setContentsMargins({});
    fields->addWidget(stepTitle_);
    fields->addWidget(stepText_);
    fields->addWidget(isExercise_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(14, 14, 14, 12);
    column->addWidget(title_);
    column->addWidget(steps_, 1);
    column->addLayout(buildStepButtons());
    column->addWidget(stepFields_, 1);
    column->addWidget(state_);
    column->addLayout(buildTourButtons());

    connect(title_, &QLineEdit::textEdited, this, [this](const QString& title) {
        session_.edit([&](Tour& tour) { tour.title = title.toStdString(); });
    });
    connect(stepTitle_, &QLineEdit::textEdited, this, [this](const QString& title) {
        editStep([&](TourStep& step) { step.title = title.toStdString(); });
    });
    connect(stepText_, &QPlainTextEdit::textChanged, this, [this] {
        editStep([&](TourStep& step) { step.text = stepText_->toPlainText().toStdString(); });
    });
    connect(isExercise_, &QCheckBox::toggled, this,
            [this](bool is) { editStep([&](TourStep& step) { step.isExercise = is; }); });
    connect(steps_, &QListWidget::currentRowChanged, this, &TourDialog::showCurrentStep);
    connect(steps_, &QListWidget::itemActivated, this,
            [this] { session_.showStep(static_cast<std::size_t>(steps_->currentRow())); });
    connect(&session_, &TourSession::changed, this, &TourDialog::showTour);
    connect(&session_, &TourSession::stepAdded, this, [this](std::size_t place) {
        steps_->setCurrentRow(static_cast<int>(place));
        stepTitle_->setFocus();
        stepTitle_->selectAll();
    });
    showTour();
}

QPushButton* TourDialog::makePushButton(const char* name, const QString& text, const QString& purpose,
                                        const std::function<void()>& run) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setToolTip(purpose);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, run);
    return button;
}

QLayout* TourDialog::buildStepButtons() {
    const auto current = [this] { return static_cast<std::size_t>(steps_->currentRow()); };
    auto* row = new QHBoxLayout;
    row->addWidget(makePushButton("addStep", "&Add This View", "Add what the window shows as the next step",
                                  [=, this] { session_.addStep(current() + 1); }),
                   1);
    auto* more = needStep_.emplace_back(
        makePushButton("stepMenu", "S&tep", "Show, change, move or remove this step", [] {}));
    auto* menu = new QMenu(more);
    menu->addAction("&Show Its View", this, [=, this] { session_.showStep(current()); });
    menu->addAction("&Give It This View", this, [=, this] { session_.retakeStep(current()); });
    menu->addAction("Move &Up", this, [this] { moveStep(-1); });
    menu->addAction("Move &Down", this, [this] { moveStep(1); });
    menu->addAction("&Remove", this, [this] {
        session_.edit([&](Tour& tour) { tour.steps.erase(tour.steps.begin() + steps_->currentRow()); });
    });
    more->setMenu(menu);
    row->addWidget(more);
    return row;
}

QLayout* TourDialog::buildTourButtons() {
    auto* files =
        makePushButton("tourMenu", "&File", "Open another tour, save a copy, or export slides", [] {});
    auto* menu = new QMenu(files);
    menu->addAction("&Open a Tour…", this, &TourDialog::openRequested);
    QAction* copy = menu->addAction("Save &In…", this, [this] {
        askForFile(this, {FileChoice::Kind::Folder, "Where the Tour's Folder Goes"},
                   [this](const QString& parent) {
                       session_.saveTo(newFolderFor(session_.tour(), toPath(parent)));
                   });
    });
    QAction* slides = menu->addAction("&Export Slides…", this, [this] {
        askForFile(this, {FileChoice::Kind::Save, "Export Slides", {"PDF (*.pdf)"}, "slides"},
                   [this](const QString& path) { session_.exportSlides(path); });
    });
    connect(menu, &QMenu::aboutToShow, this, [=, this] {
        copy->setEnabled(steps_->count() > 0);
        slides->setEnabled(steps_->count() > 0);
    });
    files->setMenu(menu);
    auto* row = new QHBoxLayout;
    row->addWidget(files);
    row->addStretch();
    row->addWidget(needStep_.emplace_back(makePushButton(
        "saveTour", "&Save", "Save it as a lesson, with a copy of the model", [this] { session_.save(); })));
    row->addWidget(needStep_.emplace_back(
        makePushButton("playTour", "&Play", "Save it, and play it in presentation mode",
                       [this] { session_.save([this] { emit playRequested(); }); })));
    return row;
}

void TourDialog::present() {
    // Over the panels on the right, so that the canvas stays in sight.
    if (const QRect frame = parentWidget()->window()->geometry(); !testAttribute(Qt::WA_Moved)) {
        resize(std::max(minimumSizeHint().width(), 380), std::min(520, frame.height() - 120));
        move(frame.right() - width() - 12, frame.bottom() - height() - 40);
    }
    show();
    activateWindow();
}

void TourDialog::editStep(const std::function<void(TourStep&)>& change) {
    if (!isShowing_ && steps_->currentRow() >= 0)
        session_.edit(
            [&](Tour& tour) { change(tour.steps[static_cast<std::size_t>(steps_->currentRow())]); });
}

void TourDialog::moveStep(int by) {
    const int from = steps_->currentRow();
    const int to = std::clamp(from + by, 0, steps_->count() - 1);
    session_.edit([&](Tour& tour) { std::iter_swap(tour.steps.begin() + from, tour.steps.begin() + to); });
    steps_->setCurrentRow(to);
}

void TourDialog::showTour() {
    const Tour& tour = session_.tour();
    {
        const QSignalBlocker quiet(steps_);
        const int current = steps_->currentRow();
        steps_->clear();
        for (const TourStep& step : tour.steps)
            steps_->addItem(QString("%1. ").arg(steps_->count() + 1) +
                            (step.title.empty() ? "Untitled" : toQt(step.title)) +
                            (step.isExercise ? " (exercise)" : ""));
        steps_->setCurrentRow(std::min(std::max(current, 0), steps_->count() - 1));
    }
    if (title_->text() != toQt(tour.title))
        title_->setText(toQt(tour.title));
    if (tour.steps.empty())
        state_->setText(
            "Arrange a view in the window, with a query if you like, and add it as the first step.");
    else
        state_->setText(session_.isModified() ? "Not saved yet."
                                              : "Saved as the lesson folder " +
                                                    shown(session_.folder().filename().string()) + '.');
    showCurrentStep();
}

void TourDialog::showCurrentStep() {
    const QScopedValueRollback showing(isShowing_, true);
    const int row = steps_->currentRow();
    const TourStep none;
    const TourStep& step = row < 0 ? none : session_.tour().steps[static_cast<std::size_t>(row)];
    stepFields_->setEnabled(row >= 0);
    for (QPushButton* button : needStep_)
        button->setEnabled(row >= 0);
    // Setting the same text would move the cursor.
    if (stepTitle_->text() != toQt(step.title))
        stepTitle_->setText(toQt(step.title));
    if (stepText_->toPlainText() != toQt(step.text))
        stepText_->setPlainText(toQt(step.text));
    isExercise_->setChecked(step.isExercise);
    isExercise_->setEnabled(step.isExercise || !trimmed(step.view.query).empty());
}

} // namespace opscope
