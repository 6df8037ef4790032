#include "ui/query/clause_card.h"

#include "ui/query/condition_row.h"
#include "ui/query/query_form.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include "core/query/parser.h"
#include <QMenu>
#include <QVBoxLayout>

namespace opscope {

ClauseCard::ClauseCard(const Wording& wording, Arity arity, const Revisions& revisions)
    : arity_(arity),
      hint_(wording.hint),
      revisions_(revisions),
      count_(makeLabel("muted")),
      header_(new QHBoxLayout),
      layout_(new QVBoxLayout) {
    setObjectName(wording.title.toLower() + "Card");
    setProperty("look", "card");
    QLabel* title = makeLabel("badge", wording.title);
    title->setToolTip(wording.meaning);
    count_->setObjectName("acceptedCount");
    count_->setToolTip("How many nodes these conditions accept on their own");
    QToolButton* add = makeButton("link", "addCondition", "+ Condition", "Add a condition");
    add->setMenu(new QMenu(add));

    header_->setSpacing(8);
    header_->addWidget(title, 0, Qt::AlignVCenter);
    header_->addWidget(count_);
    header_->addStretch();
    header_->addWidget(add);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(9, 6, 5, 7);
    layout->setSpacing(5);
    layout->addLayout(header_);
    layout->addLayout(layout_);

    connect(add->menu(), &QMenu::aboutToShow, this, [this, add] {
        ConditionContext context = context_;
        context.isRelay = arity_ == Arity::Step;
        for (const Condition& condition : conditions())
            context.types.insert(context.types.end(), condition.types.begin(), condition.types.end());
        for (const std::span<const Let> given : {lets(), std::span(form()->session().namedPins())}) {
            for (const Let& let : given) {
                if (let.value.kind == Expr::Kind::Answer)
                    context.namedQueries.insert(let.name);
            }
        }
        fillConditionMenu(*add->menu(), revisions_.current() ? &revisions_.current()->vocabulary : nullptr,
                          context, [this](const Condition& condition) { addChosen(condition); });
    });
    settleRows();
}

Conditions ClauseCard::conditions() const {
    Conditions conditions;
    for (const ConditionRow* row : rows_)
        conditions.push_back(row->condition());
    return conditions;
}

Result<std::optional<Expr>> ClauseCard::predicate() const {
    if (text().empty())
        return std::nullopt;
    return parsePredicate(text(), arity_, lets());
}

QueryForm* ClauseCard::form() const {
    QWidget* around = parentWidget();
    while (around != nullptr && qobject_cast<QueryForm*>(around) == nullptr)
        around = around->parentWidget();
    return qobject_cast<QueryForm*>(around);
}

std::span<const Let> ClauseCard::lets() const {
    return form() != nullptr ? form()->preamble().lets : std::span<const Let>();
}

void ClauseCard::addToHeader(QWidget* widget) {
    header_->insertWidget(header_->count() - 1, widget);
}

void ClauseCard::setRowsHidden(bool areHidden) {
    for (ConditionRow* row : rows_)
        row->setHidden(areHidden);
}

void ClauseCard::setHeader(QWidget* title, QWidget* last) {
    header_->itemAt(0)->widget()->hide();
    header_->insertWidget(0, title);
    header_->addWidget(last);
}

void ClauseCard::setConditions(const Conditions& conditions, bool afresh) {
    if (!afresh &&
        this->conditions() == (conditions.empty() && !hint_.isEmpty() ? Conditions(1) : conditions))
        return;
    while (!rows_.empty())
        dropRow(rows_.back());
    for (const Condition& condition : conditions)
        addRow(condition);
    settleRows();
}

void ClauseCard::setAcceptedCount(std::optional<std::size_t> count) {
    count_->setText(count ? toQt(counted(*count, "node")) : "");
    setLook(count_, count == 0U && arity_ != Arity::Step ? "warning" : "muted");
}

ConditionRow* ClauseCard::addRow(const Condition& condition) {
    auto* row = new ConditionRow(condition, arity_, revisions_);
    rows_.push_back(row);
    layout_->addWidget(row);
    connect(row, &ConditionRow::edited, this, &ClauseCard::edited);
    connect(row, &ConditionRow::classChosen, this,
            [this, row](const std::string& field) { addClass(row, field); });
    connect(row, &ConditionRow::pythonPasted, this, &ClauseCard::takePasted);
    connect(row, &ConditionRow::removeRequested, this, [this, row] {
        dropRow(row);
        settleRows();
        emit edited(nullptr);
    });
    return row;
}

// It joins the row's types: as one more of them, or as one more that is ruled out.
void ClauseCard::addClass(const ConditionRow* row, const std::string& field) {
    const Condition& types = row->condition();
    Condition added{.kind = Condition::Kind::Field,
                    .isAlternative = types.types.empty() ? types.isAlternative : !types.negated,
                    .negated = types.negated,
                    .aboutOrigin = types.aboutOrigin,
                    .field = field};
    Conditions rows = conditions();
    const auto place = rows.begin() + (std::ranges::find(rows_, row) - rows_.begin());
    if (types.types.empty())
        *place = std::move(added);
    else
        rows.insert(added.isAlternative ? rows.end() : place + 1, std::move(added));
    setConditions(rows, true);
    emit edited(nullptr);
}

void ClauseCard::takePasted(const QString& python) {
    QuerySession& session = form()->session();
    const std::string text = python.toStdString();
    if (parsePpqCall(text)) {
        if (!session.adoptCall(python))
            session.edit(python);
        return;
    }
    const Result<Conditions> rows = rowsOfPasted(text, arity_, lets());
    if (!rows) {
        session.setPasteNote(asSentence("not pasted: " + rows.error().message));
        return;
    }
    setConditions(*rows, true);
    emit edited(nullptr);
    session.setPasteNote(
        form()->preamble().withoutConstants
            ? "Pasted as rows. As in PPQ, a Constant is a parameter and no node."
            : "Pasted as rows. A Constant is a node here; tick Without constants to see it as PPQ does.");
}

void ClauseCard::dropRow(ConditionRow* row) {
    std::erase(rows_, row);
    layout_->removeWidget(row);
    discard(row);
}

void ClauseCard::addChosen(const Condition& condition) {
    // A blank row, or one that says "any node" or "no node", only stood in for this.
    if (const Conditions old = conditions();
        old.size() == 1 && (old[0] == Condition() || old[0].kind == Condition::Kind::Anything ||
                            old[0].kind == Condition::Kind::Nothing))
        dropRow(rows_.front());
    ConditionRow* row = addRow(condition);
    settleRows();
    row->focusInput();
    emit edited(nullptr);
}

void ClauseCard::settleRows() {
    if (rows_.empty() && !hint_.isEmpty())
        addRow({});
    for (ConditionRow* row : rows_)
        row->setPlace(row == rows_.front(), rows_.size() == 1 && !hint_.isEmpty(), hint_);
}

} // namespace opscope
