#include "ui/query/pattern_panel.h"

#include "ui/query/graph_form.h"
#include "ui/query/query_editor.h"
#include "ui/query/search_form.h"
#include "ui/query/similar_strip.h"
#include "ui/query/tree_form.h"
#include "ui/query/walk_form.h"
#include "ui/render/strings.h"
#include "ui/showcase/showcase.h"
#include "ui/widgets/looks.h"

#include "core/trace/plain_english.h"
#include <QButtonGroup>
#include <QScrollArea>
#include <QSplitter>
#include <QVBoxLayout>

namespace opscope {
namespace {

QueryForm* makeForm(Document& document, QueryKind kind) {
    switch (kind) {
    case QueryKind::Walk: return new WalkForm(document.query, document.revisions, document.match);
    case QueryKind::Graph: return new GraphForm(document.query, document.revisions, document.view);
    case QueryKind::Search: return new SearchForm(document.query, document.revisions);
    default: return new TreeForm(document.query, document.revisions, document.view, kind);
    }
}

QLabel* makePasteNote(QuerySession& query) {
    QLabel* note = makeLabel("muted");
    note->setObjectName("pasteNote");
    note->setWordWrap(true);
    note->hide();
    QObject::connect(&query, &QuerySession::noteChanged, note, [note, &query] {
        note->setText(query.pasteNote());
        note->setHidden(query.pasteNote().isEmpty());
    });
    return note;
}

} // namespace

PatternPanel::PatternPanel(Document& document)
    : document_(document),
      editor_(new QueryEditor(document)),
      fault_(makeLabel("error")),
      english_(makeLabel("muted")),
      kinds_(new QButtonGroup(this)),
      scrolled_(new QScrollArea),
      strips_(new QVBoxLayout),
      formPlace_(new QVBoxLayout) {
    strips_->setContentsMargins(10, 0, 10, 0);
    formPlace_->setContentsMargins({});
    formPlace_->addLayout(strips_);
    addStrip(makePasteNote(document.query));
    auto* forms = new QWidget;
    forms->setLayout(formPlace_);
    scrolled_->setWidget(forms);
    scrolled_->setWidgetResizable(true);
    scrolled_->setFrameShape(QFrame::NoFrame);
    scrolled_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scrolled_->setMinimumWidth(320);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(document.part<Showcase>().inPlaceOf(scrolled_));
    splitter->addWidget(buildText());
    splitter->setSizes({7200, 2800});
    auto* head = new QVBoxLayout;
    head->setContentsMargins(10, 8, 10, 0);
    head->addLayout(buildKinds());
    head->addWidget(new SimilarStrip(document.query, document.part<SimilarSession>()));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(head);
    layout->addWidget(splitter, 1);

    connect(&document.query, &QuerySession::textChanged, this, [this] {
        showForm(false);
        showFault();
    });
    connect(&document.query, &QuerySession::noteChanged, this, [this] {
        if (!document_.query.pasteNote().isEmpty())
            scrolled_->ensureVisible(0, 0);
    });
    connect(&document.revisions, &Revisions::changed, this, [this] { showForm(true); });
    connect(&document.part<Showcase>(), &Showcase::switched, this, &PatternPanel::showFault);
    showForm(true);
    showFault();
}

QLayout* PatternPanel::buildKinds() {
    auto* row = new QHBoxLayout;
    row->setSpacing(3);
    const auto add = [&](QueryKind kind, const char* name, const QString& text, const QString& purpose) {
        QToolButton* button = makeButton("segment", name, text, purpose);
        button->setCheckable(true);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        kinds_->addButton(button, static_cast<int>(kind));
        row->addWidget(button);
    };
    add(QueryKind::Walk, "walkKind", "Walk", "Every path from a start to an end");
    add(QueryKind::Find, "findKind", "Find", "Every place where an expression is computed");
    add(QueryKind::Repeat, "repeatKind", "Repeat", "Chains of one cell, such as layers or time steps");
    add(QueryKind::Graph, "graphKind", "Graph", "Every copy of a small graph");
    add(QueryKind::Search, "searchKind", "Search", "All that a node depends on, or feeds");
    connect(kinds_, &QButtonGroup::idClicked, this,
            [this](int kind) { chooseKind(static_cast<QueryKind>(kind)); });
    return row;
}

QWidget* PatternPanel::buildText() {
    fault_->setObjectName("queryFault");
    english_->setObjectName("plainEnglish");
    for (QLabel* label : {fault_, english_}) {
        label->setWordWrap(true);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    QToolButton* pin =
        makeButton("link", "pinQuery", "Pin", "Keep this query lit while you ask others (Ctrl+P)");
    const auto offerPin = [this, pin] { pin->setEnabled(document_.pins.shared().canPin(document_.query)); };
    connect(pin, &QToolButton::clicked, this, [this] { document_.pins.shared().pin(document_.query); });
    connect(&document_.pins, &PinAnswers::changed, this, offerPin);
    connect(&document_.query, &QuerySession::textChanged, this, offerPin);
    offerPin();

    auto* title = new QHBoxLayout;
    title->addWidget(makeLabel("heading", "As text"), 1);
    title->addWidget(pin);
    auto* text = new QWidget;
    auto* layout = new QVBoxLayout(text);
    layout->setContentsMargins(10, 2, 10, 10);
    layout->setSpacing(4);
    layout->addLayout(title);
    layout->addWidget(editor_, 1);
    layout->addWidget(fault_);
    layout->addWidget(english_);
    return text;
}

void PatternPanel::addStrip(QWidget* strip) {
    strips_->addWidget(strip);
}

void PatternPanel::bringStripsIntoView() {
    document_.part<Showcase>().showForm();
    scrolled_->ensureVisible(0, 0);
}

void PatternPanel::focusText() {
    editor_->setFocus();
}

void PatternPanel::chooseKind(QueryKind kind) {
    if (kind == kind_)
        return;
    lastTexts_[static_cast<std::size_t>(kind_)] = document_.query.text();
    kind_ = kind;
    // Blank first, so that an unfinished text cannot leave the other kind's query standing.
    document_.undo.beginMacro("query edit");
    document_.query.edit({});
    document_.query.edit(lastTexts_[static_cast<std::size_t>(kind)]);
    document_.undo.endMacro();
    showForm(false);
}

void PatternPanel::showForm(bool afresh) {
    if (const std::optional<Query>& query = document_.query.query())
        kind_ = query->kind();
    kinds_->button(static_cast<int>(kind_))->setChecked(true);
    constexpr std::array<const char*, kindCount> examples{
        "from Conv through Relu to Conv", "find Mul($x, Sigmoid($x))", "repeat Relu(Conv($in, ...)) next $in",
        "graph a: Conv, b: Relu edges a -> b", "search users from Conv stop Add"};
    editor_->setPlaceholderText(QString("For example: ") + examples[static_cast<std::size_t>(kind_)]);
    QueryForm*& current = forms_[static_cast<std::size_t>(kind_)];
    if (current == nullptr) {
        current = makeForm(document_, kind_);
        formPlace_->addWidget(current);
    }
    for (QueryForm* form : forms_) {
        if (form != nullptr && form != current)
            form->hide();
    }
    current->follow(afresh || current->isHidden());
    current->show();
}

void PatternPanel::showFault() {
    const std::optional<Diagnostic>& error = document_.query.error();
    const std::vector<Diagnostic>& warnings = document_.query.warnings();
    const std::optional<Query>& query = document_.query.query();
    constexpr qsizetype longest = 200;
    const QString english = query && !error && warnings.empty() ? toQt(inPlainEnglish(*query)) : QString();
    english_->setText(english.size() > longest ? english.left(english.lastIndexOf(' ', longest)) + " …"
                                               : english);
    english_->setToolTip(english.size() > longest ? plainToolTip(english) : QString());
    english_->setHidden(english.isEmpty() || document_.part<Showcase>().showsCard());
    fault_->setVisible(error || !warnings.empty());
    setLook(fault_, error && warnings.empty() ? "error" : "warning");
    if (error || !warnings.empty())
        fault_->setText(asSentence(error ? error->message : warnings.front().message));
}

} // namespace opscope
