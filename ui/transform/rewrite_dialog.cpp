#include "ui/transform/rewrite_dialog.h"

#include "core/match/answer.h"
#include "core/match/find.h"
#include "core/query/library.h"
#include "core/query/parser.h"
#include "ui/panels/query_editor.h"
#include "ui/render/strings.h"
#include "ui/transform/picture_view.h"
#include "ui/widgets/looks.h"
#include "ui/workspace/folders.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QMenu>
#include <QPushButton>
#include <QShortcut>

namespace opscope {

namespace {

std::vector<QueryFile> readyRules() {
    std::vector<QueryFile> rules;
    for (LibraryPattern& pattern : readLibrary(patternFolders())) {
        if (!pattern.file || !parseQuery(pattern.file->source()).and_then(checkRule))
            continue;
        if (pattern.file->title.empty())
            pattern.file->title = pattern.name;
        rules.push_back(std::move(*pattern.file));
    }
    return rules;
}

/// What the rule leaves alone, and what its search could not have.
QString remarksOn(const Model& model, const FindQuery& rule, Strictness strictness, const Matches& found,
                  const Control& control) {
    std::vector<std::string> remarks = passedOverNotices(
        model, lookAlikesOf(model, rule, strictness, {}, control).value_or(std::vector<PassedOver>()));
    if (!found.complete)
        remarks.push_back(incompleteNotice(found.reachedLimit, found.gaps));
    return asSentences(remarks, "\n");
}

} // namespace

RewriteDialog::RewriteDialog(Session& session, Transforms& transforms, QWidget* parent)
    : QDialog(parent),
      session_(session),
      transforms_(transforms),
      history_(transforms.history()),
      previewJobs_(transforms.jobs(Transforms::Work::Previewing)),
      applyJobs_(transforms.jobs(Transforms::Work::Rewriting)),
      before_(new PictureView(session.view)),
      after_(new PictureView(session.view)),
      position_(makeLabel("summary")),
      notice_(makeNotice("rewriteNotice")),
      remarks_(makeNotice("rewriteRemarks")),
      outcome_(makeLabel("muted")) {
    setObjectName("rewriteDialog");
    setWindowTitle("Rewrite");
    auto* editor = new QueryEditor(session);
    editor->setPlaceholderText(
        "find Mul($a, Sigmoid($a)) contained\nreplace com.microsoft::QuickGelu{alpha = 1.0}($a)");
    editor->setFixedHeight(120);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 12, 16, 14);
    layout->setSpacing(8);
    layout->addLayout(buildHeader());
    layout->addWidget(editor);
    layout->addLayout(buildPictures(), 1);
    layout->addWidget(remarks_);
    layout->addWidget(notice_);
    layout->addLayout(buildButtons());
    resize(860, 760);
    editor->setFocus();

    connect(&session.query, &QuerySession::textChanged, this, &RewriteDialog::search);
    connect(&session.query, &QuerySession::queryChanged, this, [this] { current_ = 0; });
    connect(&session.model, &ModelSession::changed, this, [this] {
        applyJobs_.cancel();
        outcome_->clear();
        search();
    });
    connect(&session.query.undoStack(), &QUndoStack::indexChanged, this, &RewriteDialog::refreshButtons);
    connect(&history_, &ModelHistory::modifiedChanged, this, &RewriteDialog::refreshButtons);
    connect(&applyJobs_, &JobRunner::busyChanged, this, &RewriteDialog::refreshButtons);
}

QLayout* RewriteDialog::buildHeader() {
    QToolButton* ready = makeButton("link", "readyRules", "Ready rules ▾", "Take a rule from the library");
    auto* rules = new QMenu(ready);
    rules->setToolTipsVisible(true);
    ready->setMenu(rules);
    connect(rules, &QMenu::aboutToShow, this, [this, rules] {
        rules->clear();
        for (const QueryFile& rule : readyRules())
            rules
                ->addAction(withoutMnemonic(toQt(rule.title)), this,
                            [this, rule] { session_.query.adopt(rule, {}); })
                ->setToolTip(plainToolTip(toQt(rule.description)));
    });
    freezes_ = new QCheckBox("&Freeze inputs");
    freezes_->setObjectName("freezeInputs");
    freezes_->setToolTip(
        "Make constants of the initializers that are also inputs, so that rules see their values. "
        "Callers can then no longer override them.");
    connect(freezes_, &QCheckBox::toggled, this, &RewriteDialog::search);
    auto* row = new QHBoxLayout;
    row->addWidget(makeLabel("heading", "Rule"));
    row->addStretch();
    row->addWidget(freezes_);
    row->addSpacing(12);
    row->addWidget(ready);
    return row;
}

QLayout* RewriteDialog::buildPictures() {
    previous_ = makeButton("link", "previousRewrite", "◀", "The previous match");
    next_ = makeButton("link", "nextRewrite", "▶", "The next match");
    for (const auto& [button, step] : {std::pair(previous_, -1), {next_, 1}}) {
        connect(button, &QToolButton::clicked, this, [this, by = step] {
            preview(current_ + by);
            const std::vector<NodeId>& nodes = matches_->list[current_].nodes;
            session_.view.reveal({nodes.begin(), nodes.end()});
        });
    }
    position_->setObjectName("rewritePosition");
    outcome_->setObjectName("rewriteOutcome");
    before_->setObjectName("rewriteBefore");
    after_->setObjectName("rewriteAfter");
    auto* stepper = new QHBoxLayout;
    stepper->addWidget(previous_);
    stepper->addWidget(next_);
    stepper->addWidget(position_);
    stepper->addStretch();
    stepper->addWidget(outcome_);

    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(10);
    grid->setVerticalSpacing(6);
    grid->addLayout(stepper, 0, 0, 1, 2);
    for (const auto& [column, title, view] : {std::tuple(0, "Before", before_), {1, "After", after_}}) {
        grid->addWidget(view, 1, column);
        grid->setColumnStretch(column, 1);
        QLabel* heading = makeLabel("heading", title);
        heading->setParent(view);
        heading->move(10, 8);
        view->setAccessibleName(title);
    }
    grid->setRowStretch(1, 1);
    return grid;
}

QLayout* RewriteDialog::buildButtons() {
    QUndoStack* stack = &session_.query.undoStack();
    undo_ = makePushButton("undoRewrite", "&Undo");
    redo_ = makePushButton("redoRewrite", "&Redo");
    repeats_ = new QCheckBox("Repeat until nothing &matches");
    repeats_->setChecked(true);
    applyOne_ = makePushButton("applyToOne", "Apply to &This");
    applyAll_ = makePushButton("applyToAll", "Apply to &All");
    save_ = makePushButton("saveRewritten", "&Save As…");
    QPushButton* close = makePushButton("closeRewrite", "Close");
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(undo_, &QPushButton::clicked, stack, &QUndoStack::undo);
    connect(redo_, &QPushButton::clicked, stack, &QUndoStack::redo);
    connect(new QShortcut(QKeySequence::Undo, this), &QShortcut::activated, stack, &QUndoStack::undo);
    connect(new QShortcut(QKeySequence("Ctrl+Shift+Z"), this), &QShortcut::activated, stack,
            &QUndoStack::redo);
    connect(applyOne_, &QPushButton::clicked, this, [this] {
        history_.push(std::exchange(withCurrentReplaced_, nullptr), {.rule = session_.query.text(),
                                                                     .only = matches_->list[current_].root,
                                                                     .freezesInputs = freezes_->isChecked()});
        session_.view.reveal(placeOfCurrent_);
        outcome_->setText("Replaced 1 match");
    });
    connect(applyAll_, &QPushButton::clicked, this, &RewriteDialog::applyToAll);
    connect(save_, &QPushButton::clicked, this, [this] { transforms_.saveModelAs(this); });

    auto* row = new QHBoxLayout;
    row->addWidget(applyOne_);
    row->addWidget(applyAll_);
    row->addWidget(repeats_);
    row->addStretch();
    row->addWidget(undo_);
    row->addWidget(redo_);
    row->addSpacing(12);
    row->addWidget(save_);
    row->addWidget(close);
    return row;
}

void RewriteDialog::present() {
    show();
    activateWindow();
    search();
}

void RewriteDialog::search() {
    matches_.reset();
    withCurrentReplaced_.reset();
    previewJobs_.cancel();
    if (!isVisible())
        return;
    setNotice(*remarks_, {});
    freezes_->setEnabled(hasInputsToFreeze(*session_.model.revision()->model));
    const std::optional<Query>& rule = session_.query.query();
    const Result<void> usable = rule ? checkRule(*rule) : Result<void>();
    if (!rule || session_.query.error() || !usable) {
        showNothing("Write a rule as 'find PATTERN replace TARGET', or take a ready one.");
        if (session_.query.error() || (!usable && usable.error().range))
            setNotice(*notice_,
                      asSentence(session_.query.error().value_or(usable ? Error() : usable.error()).message),
                      true);
        return;
    }
    refreshButtons();
    previewJobs_.start([this, model = session_.model.revision()->model, find = *rule->as<FindQuery>(),
                        strictness = Strictness::ofRule(freezes_->isChecked())](const Job& job) {
        const Result<Matches> found = findMatches(*model, find, {.strictness = strictness}, job.control);
        job.post([this, found,
                  remarks = found ? remarksOn(*model, find, strictness, *found, job.control) : QString()] {
            setNotice(*remarks_, remarks);
            if (!found || found->list.empty()) {
                showNothing(found ? "Nothing in the model matches this rule."
                                  : asSentence(found.error().message));
                return;
            }
            matches_ = std::make_shared<const Matches>(*found);
            preview(current_);
        });
    });
}

void RewriteDialog::showNothing(const QString& why) {
    position_->setText("No match");
    before_->setMessage(why);
    after_->setMessage({});
    setNotice(*notice_, {});
    refreshButtons();
}

void RewriteDialog::preview(std::size_t match) {
    current_ = std::min(match, matches_->list.size() - 1);
    withCurrentReplaced_.reset();
    position_->setText(
        toQt("Match " + groupedDigits(current_ + 1) + " of " + groupedDigits(matches_->list.size())));
    refreshButtons();
    previewJobs_.start([this, revision = session_.model.revision(), rule = *session_.query.query(),
                        shownMatch = matches_->list[current_], freezes = freezes_->isChecked(),
                        engine = session_.view.engine()](const Job& job) {
        job.post([this, made = previewRewrite(revision, rule, shownMatch, freezes, *engine, job.control)] {
            showPreview(made);
        });
    });
}

void RewriteDialog::showPreview(const Result<RewritePreview>& made) {
    if (!made) {
        before_->setMessage(asSentence(made.error().message));
        after_->setMessage({});
        return;
    }
    before_->setPicture(made->before.scene, made->before.overlay);
    if (made->after.scene)
        after_->setPicture(made->after.scene, made->after.overlay);
    else
        after_->setMessage(made->rewritten ? "No node is left here." : "This match cannot be replaced.");
    setNotice(*notice_, made->fault.empty() ? "" : asSentence(made->fault), true);
    withCurrentReplaced_ = made->rewritten;
    placeOfCurrent_ = made->place;
    refreshButtons();
}

void RewriteDialog::applyToAll() {
    applyJobs_.start(
        [this, source = session_.model.revision()->model, rule = *session_.query.query(),
         step = RewriteStep{session_.query.text(), !repeats_->isChecked(), {}, freezes_->isChecked()}](
            const Job& job) {
            const Result<Rewritten> result =
                rewrite(source, rule, {.once = step.once, .freezesInputs = step.freezesInputs}, job.control);
            if (!result) {
                job.post([this, fault = asSentence(result.error().message)] {
                    setNotice(*notice_, fault + " Nothing has changed.", true);
                });
                return;
            }
            job.post(
                [this, step,
                 revision = result->replaced > 0 ? std::make_shared<const Revision>(result->model) : nullptr,
                 summary = toQt(summaryOf(*source, *result)), warnings = asSentences(result->warnings)] {
                    if (revision)
                        history_.push(revision, step);
                    outcome_->setText(summary);
                    if (!warnings.isEmpty())
                        emit transforms_.warned(warnings);
                });
        });
}

void RewriteDialog::refreshButtons() {
    const std::size_t count = matches_ ? matches_->list.size() : 0;
    previous_->setEnabled(count > 0 && current_ > 0);
    next_->setEnabled(current_ + 1 < count);
    applyOne_->setEnabled(withCurrentReplaced_ && !applyJobs_.busy());
    applyAll_->setEnabled(count > 0 && !applyJobs_.busy());
    undo_->setEnabled(session_.query.undoStack().canUndo());
    redo_->setEnabled(session_.query.undoStack().canRedo());
    save_->setEnabled(history_.isModified());
}

} // namespace opscope
