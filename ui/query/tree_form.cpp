#include "ui/query/tree_form.h"

#include "core/query/printer.h"
#include "ui/query/clause_card.h"
#include "ui/query/pattern_sketch.h"
#include "ui/query/piece_editor.h"
#include "ui/render/strings.h"
#include "ui/widgets/flow_layout.h"
#include "ui/widgets/looks.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QSpinBox>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace opscope {
namespace {

constexpr int mostRowsShown = 10;

PiecePath pathOf(QModelIndex index) {
    PiecePath path;
    for (; index.isValid(); index = index.parent())
        path.insert(path.begin(), static_cast<std::size_t>(index.row()));
    return path;
}

} // namespace

TreeForm::TreeForm(QuerySession& query, const Revisions& revisions, const ViewSession& view, QueryKind kind)
    : QueryForm(query, revisions),
      view_(view),
      draft_(blankPatternQuery(kind)),
      sketch_(new PatternSketch(view)),
      tree_(new QTreeWidget),
      editor_(new PieceEditor(revisions)) {
    tree_->setObjectName("patternTree");
    tree_->setAccessibleName("The pattern's pieces, each with its inputs beneath it");
    tree_->setColumnCount(2);
    tree_->setHeaderHidden(true);
    tree_->setIndentation(12);
    tree_->setRootIsDecorated(false);
    tree_->setItemsExpandable(false);
    tree_->setUniformRowHeights(true);
    tree_->header()->setStretchLastSection(false);
    tree_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    tree_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    column().addWidget(sketch_);
    column().addWidget(tree_);
    column().addLayout(buildEdits());
    column().addWidget(editor_);
    if (kind == QueryKind::Find)
        buildFindOptions();
    else
        buildRepeatOptions();

    connect(tree_->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& index) {
                if (!tree_->signalsBlocked() && index.isValid() && pathOf(index) != chosen_)
                    select(pathOf(index));
            });
    connect(sketch_, &PatternSketch::pieceClicked, this, &TreeForm::select);
    connect(editor_, &PieceEditor::edited, this, [this](const QObject* typist) {
        *pieceAt(draft_, chosen_) = editor_->piece();
        changed(typist);
    });
    connect(&view, &ViewSession::themeChanged, this, &TreeForm::showTree);
}

QLayout* TreeForm::buildEdits() {
    auto* row = new QHBoxLayout;
    row->setSpacing(0);
    const auto add = [&](PieceEdit edit, const char* name, const QString& text, const QString& purpose) {
        QToolButton* button = makeButton("link", name, text, purpose);
        row->addWidget(button);
        edits_.emplace_back(button, edit);
        connect(button, &QToolButton::clicked, this, [this, edit] {
            chosen_ = applyEdit(draft_, chosen_, edit);
            changed(nullptr);
            select(chosen_);
        });
    };
    add(PieceEdit::AddOperand, "addInput", "+ Input", "Add an input, or an alternative, to this piece");
    add(PieceEdit::Wrap, "wrapPiece", "+ Reader", "Put in an operator that reads this piece");
    add(PieceEdit::Name, "namePiece", "Name", "Make this a named part, to use again or within itself");
    row->addStretch();
    add(PieceEdit::MoveUp, "movePieceUp", "↑", "Swap with the input before");
    add(PieceEdit::MoveDown, "movePieceDown", "↓", "Swap with the input after");
    add(PieceEdit::Remove, "removePiece", "Remove", "Remove this piece and all beneath it");
    return row;
}

void TreeForm::buildFindOptions() {
    where_ = new ClauseCard({"Where", "What the root and the labels must satisfy together", {}}, Arity::Match,
                            revisions());
    whereFault_ = makeLabel("error");
    whereFault_->setWordWrap(true);
    contained_ = new QCheckBox("Contained");
    contained_->setObjectName("contained");
    contained_->setToolTip("Only the root's outputs are read outside the match, so that it could be fused");
    greedy_ = new QCheckBox("Greedy");
    greedy_->setObjectName("greedyFind");
    greedy_->setToolTip("Leave out a match whose root lies within a longer match");
    auto* switches = new QHBoxLayout;
    switches->setSpacing(14);
    switches->addWidget(contained_);
    switches->addWidget(greedy_, 1);
    column().addWidget(where_);
    column().addWidget(whereFault_);
    column().addLayout(switches);
    connect(greedy_, &QCheckBox::clicked, this, [this](bool greedy) {
        std::get<FindQuery>(draft_.form).greedy = greedy;
        commit(nullptr);
    });
    connect(where_, &ClauseCard::edited, this, [this](const QObject* typist) {
        const Result<std::optional<Expr>> where = where_->predicate();
        whereFault_->setText(where ? "" : asSentence(where.error().message));
        whereFault_->setHidden(where.has_value());
        if (where) {
            std::get<FindQuery>(draft_.form).where = *where;
            commit(typist);
        }
    });
    connect(contained_, &QCheckBox::clicked, this, [this](bool contained) {
        std::get<FindQuery>(draft_.form).contained = contained;
        commit(nullptr);
    });
}

void TreeForm::buildRepeatOptions() {
    next_ = new QComboBox;
    next_->setObjectName("next");
    next_->setToolTip("The label that the next cell makes");
    next_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    fewest_ = new QSpinBox;
    fewest_->setObjectName("fewestCells");
    fewest_->setToolTip("The fewest cells that make a chain");
    fewest_->setRange(1, std::numeric_limits<int>::max());
    fewest_->setFixedWidth(60);
    first_ = new QCheckBox("First");
    first_->setObjectName("first");
    first_->setToolTip("Give the cell at the output end a pattern of its own");
    same_ = new QWidget;
    new FlowLayout(same_);
    auto* row = new QHBoxLayout;
    for (QWidget* part : std::initializer_list<QWidget*>{makeLabel("muted", "Next"), next_,
                                                         makeLabel("muted", "At least"), fewest_})
        row->addWidget(part);
    row->addStretch();
    row->addWidget(first_);
    column().addLayout(row);
    column().addWidget(same_);

    connect(next_, &QComboBox::textActivated, this, [this](const QString& label) {
        std::get<RepeatQuery>(draft_.form).next = label.mid(1).toStdString();
        changed(nullptr);
    });
    connect(fewest_, &QSpinBox::valueChanged, this, [this](int cells) {
        std::get<RepeatQuery>(draft_.form).fewestCells = static_cast<std::uint32_t>(cells);
        commit(fewest_);
    });
    connect(first_, &QCheckBox::clicked, this, [this](bool isWanted) {
        auto& repeat = std::get<RepeatQuery>(draft_.form);
        repeat.first = isWanted ? std::optional(repeat.cell) : std::nullopt;
        chosen_ = {treesOf(draft_).size() - 1};
        changed(nullptr);
        select(chosen_);
    });
}

std::string TreeForm::text() const {
    if (draft_.form == blankPatternQuery(draft_.kind()).form)
        return tidyQuery(preamble(), {});
    Query whole{draft_.form, preamble().comments, preamble().lets};
    whole.setWithoutConstants(preamble().withoutConstants);
    return printQuery(whole);
}

void TreeForm::present(const Query* query, bool afresh) {
    draft_ = query != nullptr ? *query : blankPatternQuery(draft_.kind());
    draft_.setWithoutConstants(false);
    if (pieceAt(draft_, chosen_) == nullptr)
        chosen_ = {definitionsOf(draft_).size()};
    if (const auto* find = draft_.as<FindQuery>()) {
        where_->setConditions(rowsOf(find->where, Arity::Match), afresh);
        whereFault_->hide();
    }
    showOptions();
    showTree();
    select(chosen_);
}

void TreeForm::select(PiecePath path) {
    chosen_ = std::move(path);
    editor_->present(draft_, chosen_);
    showChoice();
}

void TreeForm::changed(const QObject* typist) {
    showOptions();
    showTree();
    commit(typist);
}

void TreeForm::showTree() {
    const QSignalBlocker quiet(tree_);
    tree_->clear();
    const std::vector<std::string> labels = labelsOf(draft_);
    for (std::size_t tree = 0; tree < treesOf(draft_).size(); ++tree)
        addItems(*tree_->invisibleRootItem(), {tree}, labels);
    tree_->expandAll();
    int rows = 0;
    for (QTreeWidgetItemIterator item(tree_); *item != nullptr && rows < mostRowsShown; ++item)
        ++rows;
    tree_->setFixedHeight(std::max(rows, 3) * tree_->sizeHintForRow(0) + 2 * tree_->frameWidth());
    showChoice();
}

void TreeForm::addItems(QTreeWidgetItem& parent, PiecePath path, const std::vector<std::string>& labels) {
    const Pattern& piece = *pieceAt(draft_, path);
    const Theme& theme = view_.theme();
    std::string text = pieceText(piece);
    if (path.size() == 1 && treesOf(draft_).size() > 1)
        text = treeTitle(draft_, path.front()) + ":  " + text;
    if (piece.guard)
        text += "  [" + printPredicate(*piece.guard, Arity::Guard) + "]";
    auto* item =
        new QTreeWidgetItem(&parent, {shown(text), piece.label.empty() ? "" : "$" + shown(piece.label)});
    item->setToolTip(0, plainToolTip(shown(text)));
    item->setForeground(0, piece.kind == Pattern::Kind::Operator ? theme.text : theme.mutedText);
    item->setForeground(1, theme.colorOf(paletteInk(static_cast<std::size_t>(
                               std::ranges::find(labels, piece.label) - labels.begin()))));
    for (path.push_back(0); path.back() < piece.operands.size(); ++path.back())
        addItems(*item, path, labels);
}

void TreeForm::showChoice() {
    const QSignalBlocker quiet(tree_);
    QTreeWidgetItem* item = tree_->invisibleRootItem();
    for (const std::size_t place : chosen_)
        item = item->child(static_cast<int>(place));
    tree_->setCurrentItem(item);
    for (const auto& [button, edit] : edits_)
        button->setEnabled(canEdit(draft_, chosen_, edit));
    sketch_->setDrawing(drawingOf(draft_, chosen_.front()), chosen_);
}

void TreeForm::showOptions() {
    if (auto* repeat = std::get_if<RepeatQuery>(&draft_.form)) {
        showRepeatOptions(*repeat);
        return;
    }
    ConditionContext context;
    for (const std::string& label : labelsOf(draft_))
        context.values.push_back("$" + label);
    where_->setContext(context);
    contained_->setChecked(draft_.as<FindQuery>()->contained);
    greedy_->setChecked(draft_.as<FindQuery>()->greedy);
}

// It also drops from the options the labels that the pattern has lost.
void TreeForm::showRepeatOptions(RepeatQuery& repeat) {
    const std::vector<std::string> labels = labelsOf(draft_);
    const auto isGone = [&](const std::string& label) { return std::ranges::count(labels, label) == 0; };
    if (isGone(repeat.next) && !labels.empty())
        repeat.next = labels.front();
    std::erase_if(repeat.same, isGone);

    next_->clear();
    for (QWidget* old : same_->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        discard(old);
    same_->layout()->addWidget(makeLabel("muted", "Same in every cell"));
    for (const std::string& label : labels) {
        next_->addItem("$" + toQt(label));
        if (label == repeat.next)
            continue;
        QToolButton* button =
            makeButton("segment", "same", "$" + toQt(label), "All cells must share this value");
        button->setCheckable(true);
        button->setChecked(std::ranges::count(repeat.same, label) > 0);
        same_->layout()->addWidget(button);
        connect(button, &QToolButton::clicked, this, [this, label](bool isWanted) {
            std::vector<std::string>& same = std::get<RepeatQuery>(draft_.form).same;
            std::erase(same, label);
            if (isWanted)
                same.push_back(label);
            commit(nullptr);
        });
    }
    same_->setVisible(labels.size() > 1);
    next_->setCurrentText("$" + toQt(repeat.next));
    const QSignalBlocker quiet(fewest_);
    fewest_->setValue(static_cast<int>(repeat.fewestCells));
    first_->setChecked(repeat.first.has_value());
}

} // namespace opscope
