#include "ui/editing/history_panel.h"

#include "ui/run/panel_parts.h"
#include "ui/widgets/tables.h"

#include <QListWidget>
#include <QShortcut>
#include <QVBoxLayout>

namespace opscope {

HistoryPanel::HistoryPanel(Document& document, VerifySession& verifier, Commands& commands)
    : document_(document),
      verifier_(verifier),
      advice_(makeParagraph("muted", "historyAdvice")),
      steps_(makeEntryList("steps", "The edits of the model, in their order")),
      undo_(makeButton("link", "undoStep", "Undo This Step",
                       "Leave the selected step out, and keep the others")),
      outcome_(makeParagraph("plain", "verification")) {
    advice_->setText("No edits yet. Right-click a node or a wire, or turn to the Inspector's Edit page. The "
                     "model's file stays as it is.");
    const auto linkTo = [&](const char* id, const char* name, const QString& text) {
        return makeLinkTo(commands.action(id), name, text);
    };
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 0, 4);
    layout->setSpacing(2);
    layout->addWidget(advice_);
    layout->addWidget(steps_, 1);
    layout->addWidget(outcome_);
    layout->addWidget(
        makeWorkRow(verifier.jobs(), makeLinkRow({linkTo("verify", "verifyEdits", "Verify"), undo_,
                                                  linkTo("save-model-as", "saveEdited", "Save Model As…")})));
    layout->addWidget(makeLinkRow({linkTo("save-steps", "saveSteps", "Save Steps…"),
                                   linkTo("replay-steps", "replaySteps", "Replay Steps…")}));

    connect(undo_, &QToolButton::clicked, this, &HistoryPanel::undoSelected);
    connect(new QShortcut(QKeySequence::Delete, steps_, nullptr, nullptr, Qt::WidgetShortcut),
            &QShortcut::activated, this, &HistoryPanel::undoSelected);
    connect(&document.revisions, &Revisions::changed, this, &HistoryPanel::refill);
    connect(&verifier, &VerifySession::changed, this, &HistoryPanel::showOutcome);
    refill();
}

void HistoryPanel::refill() {
    steps_->clear();
    for (const auto& step : document_.revisions.history().steps) {
        auto* item = new QListWidgetItem(
            QString::number(steps_->count() + 1) + ". " + toQt(describeEdit(step->edit)), steps_);
        item->setData(DetailRole, toQt(step->summary));
        item->setToolTip(plainToolTip((toQt(step->summary) + '\n' +
                                       toQt(validUtf8(trimmed(queryOf(step->edit)))).left(1000) + '\n' +
                                       asSentences(step->warnings, "\n"))
                                          .trimmed()));
    }
    steps_->setCurrentRow(steps_->count() - 1);
    advice_->setVisible(steps_->count() == 0);
    undo_->setEnabled(steps_->count() > 0);
    showOutcome();
}

void HistoryPanel::showOutcome() {
    const std::optional<Result<Verification>>& outcome = verifier_.outcome();
    outcome_->setVisible(outcome.has_value());
    if (!outcome)
        return;
    if (!*outcome || (*outcome)->divergence) {
        setLook(outcome_, "error");
        outcome_->setText(asSentence(*outcome ? (*outcome)->divergence->message : outcome->error().message));
    } else {
        setLook(outcome_, (*outcome)->warnings.empty() ? "success" : "warning");
        outcome_->setText(
            (asSentence((*outcome)->summary) + ' ' + asSentences((*outcome)->warnings)).trimmed());
    }
}

void HistoryPanel::undoSelected() {
    if (steps_->currentRow() >= 0)
        document_.editor.takeBack(static_cast<std::size_t>(steps_->currentRow()));
}

} // namespace opscope
