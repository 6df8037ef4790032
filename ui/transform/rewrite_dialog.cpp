#include "ui/transform/rewrite_dialog.h"

#include "core/operations/find_rewrites.h"
#include "ui/query/query_editor.h"
#include "ui/render/strings.h"
#include "ui/transform/picture_view.h"
#include "ui/widgets/looks.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QMenu>
#include <QPushButton>
#include <QShortcut>

namespace opscope {

RewriteDialog::RewriteDialog(Document& document, const Library& library, QWidget* parent)
    : QDialog(parent),
      document_(document),
      library_(library),
      before_(new PictureView(document.view)),
      after_(new PictureView(document.view)),
      position_(makeLabel("summary")),
      notice_(makeNotice("rewriteNotice")),
      remarks_(makeNotice("rewriteRemarks")),
      outcome_(makeLabel("muted")),
      convert_(makePushButton("convertFirst", {})) {
    setObjectName("rewriteDialog");
    setWindowTitle("Rewrite");
    auto* editor = new QueryEditor(document);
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
    auto* trouble = new QHBoxLayout;
    trouble->addWidget(notice_, 1);
    trouble->addWidget(convert_, 0, Qt::AlignRight);
    layout->addLayout(trouble);
    connect(convert_, &QPushButton::clicked, this, [this] { apply(ConvertOpset{neededOpset().value()}); });
    layout->addLayout(buildButtons());
    resize(860, 760);
    editor->setFocus();
    document.activities.watch(previewJobs_, "Previewing");

    connect(&document.query, &QuerySession::textChanged, this, &RewriteDialog::search);
    connect(&document.query, &QuerySession::queryChanged, this, [this] { current_ = 0; });
    connect(&document.revisions, &Revisions::changed, this, [this] {
        outcome_->clear();
        search();
    });
    connect(&document.undo, &QUndoStack::indexChanged, this, &RewriteDialog::refreshButtons);
    connect(&document.revisions, &Revisions::modifiedChanged, this, &RewriteDialog::refreshButtons);
    connect(&document.editor.jobs(), &JobRunner::busyChanged, this, &RewriteDialog::refreshButtons);
}

QLayout* RewriteDialog::buildHeader() {
    QToolButton* ready = makeButton("link", "readyRules", "Ready rules ▾", "Take a rule from the library");
    auto* rules = new QMenu(ready);
    rules->setToolTipsVisible(true);
    ready->setMenu(rules);
    connect(rules, &QMenu::aboutToShow, this, [this, rules] {
        rules->clear();
        for (const QueryFile& rule : rulesAmong(library_.patterns()))
            rules
                ->addAction(withoutMnemonic(toQt(rule.title)), this,
                            [this, rule] { document_.query.adopt(rule, {}); })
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
            document_.view.reveal({nodes.begin(), nodes.end()});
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
    QUndoStack* stack = &document_.undo;
    undo_ = makePushButton("undoRewrite", "&Undo");
    redo_ = makePushButton("redoRewrite", "&Redo");
    repeats_ = new QCheckBox("Repeat until nothing &matches");
    repeats_->setChecked(true);
    applyOne_ = makePushButton("applyToOne", "Apply to &This");
    applyAll_ = makePushButton("applyToAll", "Apply to &All");
    save_ = makePushButton("saveRewritten", "&Save As…");
    QPushButton* close = makePushButton("closeRewrite", "Close");
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(undo_, &QPushButton::clicked, this, &RewriteDialog::undoRewrite);
    connect(redo_, &QPushButton::clicked, stack, &QUndoStack::redo);
    connect(new QShortcut(QKeySequence::Undo, this), &QShortcut::activated, this, [this, stack] {
        // What was typed here is undone, but not the rule that the dialog came with.
        if (stack->index() > undoIndexAtOpening_)
            stack->undo();
        else
            undoRewrite();
    });
    connect(new QShortcut(QKeySequence("Ctrl+Shift+Z"), this), &QShortcut::activated, stack,
            &QUndoStack::redo);
    connect(applyOne_, &QPushButton::clicked, this, [this] {
        const std::vector<Item> place = placeOfCurrent_;
        document_.revisions.push(*std::exchange(withCurrentReplaced_, std::nullopt));
        document_.view.reveal(place);
        outcome_->setText("Replaced 1 match");
    });
    connect(applyAll_, &QPushButton::clicked, this, [this] { apply(editFor({})); });
    connect(save_, &QPushButton::clicked, this, [this] { document_.part<ModelWriter>().saveModelAs(this); });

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
    if (!isVisible())
        undoIndexAtOpening_ = document_.undo.index();
    show();
    activateWindow();
    search();
}

ApplyRule RewriteDialog::editFor(NodeId only) const {
    return {.rule = document_.query.text().toStdString(),
            .options = {.once = !repeats_->isChecked(), .only = only, .freezesInputs = freezes_->isChecked()},
            .title = document_.query.title().toStdString()};
}

void RewriteDialog::search() {
    matches_.reset();
    withCurrentReplaced_.reset();
    previewJobs_.cancel();
    if (!isVisible())
        return;
    setNotice(*remarks_, {});
    freezes_->setEnabled(hasInputsToFreeze(*document_.revisions.model()));
    const std::optional<Query>& rule = document_.query.query();
    const Result<void> usable = rule ? checkRule(*rule) : Result<void>();
    if (!document_.query.isWhole() || !usable) {
        showNothing("Write a rule as 'find PATTERN replace TARGET', or take a ready one.");
        if (document_.query.error() || (!usable && usable.error().range))
            setNotice(*notice_,
                      asSentence(document_.query.error().value_or(usable ? Error() : usable.error()).message),
                      true);
        return;
    }
    refreshButtons();
    previewJobs_.start([this, model = document_.revisions.model(), find = *rule,
                        options = editFor({}).options](const Job& job) {
        const WithWarnings<Matches> places = findRewrites(model, find, options, job.control);
        job.post([this, found = places.result, remarks = asSentences(messagesOf(places.warnings), "\n")] {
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
    previewJobs_.start([this, base = document_.revisions.base(), rule = *document_.query.query(),
                        shownMatch = matches_->list[current_], edit = editFor(matches_->list[current_].root),
                        engine = document_.view.engine()](const Job& job) {
        job.post([this, made = previewRewrite(base, rule, shownMatch, edit, *engine, job.control)] {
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

void RewriteDialog::apply(const Edit& edit) {
    document_.editor.apply({edit}, [this](const QString& error) {
        if (error.isEmpty() && document_.revisions.hasEdits())
            outcome_->setText(toQt(document_.revisions.history().steps.back()->summary));
        else
            setNotice(*notice_, error + " Nothing has changed.", true);
    });
}

std::optional<std::int64_t> RewriteDialog::neededOpset() const {
    return document_.query.isWhole() ? newerOpsetFor(*document_.revisions.model(), *document_.query.query())
                                     : std::nullopt;
}

// The stack holds the edits of the rule too. Those that lie above the rewrite are made again.
void RewriteDialog::undoRewrite() {
    const RevisionPtr edited = document_.revisions.hasEdits() ? document_.revisions.current() : nullptr;
    const QString rule = document_.query.text();
    while (document_.revisions.current() == edited && document_.undo.canUndo())
        document_.undo.undo();
    if (document_.query.text() != rule)
        document_.query.edit(rule);
    undoIndexAtOpening_ = std::min(undoIndexAtOpening_, document_.undo.index());
}

void RewriteDialog::refreshButtons() {
    const std::size_t count = matches_ ? matches_->list.size() : 0;
    previous_->setEnabled(count > 0 && current_ > 0);
    next_->setEnabled(current_ + 1 < count);
    applyOne_->setEnabled(withCurrentReplaced_ && !document_.editor.jobs().busy());
    const std::optional<std::int64_t> opset = neededOpset();
    convert_->setVisible(opset && count > 0);
    convert_->setText(QString("&Convert to Opset %1 First").arg(opset.value_or(0)));
    convert_->setEnabled(!document_.editor.jobs().busy());
    applyAll_->setEnabled(count > 0 && !opset && !document_.editor.jobs().busy());
    undo_->setEnabled(document_.revisions.hasEdits());
    redo_->setEnabled(document_.undo.redoText() == editingTheModel);
    save_->setEnabled(document_.revisions.isModified());
}

} // namespace opscope
