#include "ui/panels/clause_card.h"

#include "ui/panels/condition_menu.h"
#include "ui/panels/condition_row.h"
#include "ui/panels/looks.h"
#include "ui/render/strings.h"

#include <QMenu>
#include <QVBoxLayout>

namespace opscope {
namespace {

struct Wording {
    const char* title;
    const char* meaning;
    const char* hint;
};

constexpr std::array<Wording, 4> wordings{{
    {"Start", "Where a path begins", "Click to pick an operator type"},
    {"Relay", "Which steps a path may take on its way", "Any step, or pick types"},
    {"End", "Where a path stops", "As far as it goes, or pick types"},
    {"Via", "A node that each path must pass between its ends", "Pick an operator type"},
}};

} // namespace

ClauseCard::ClauseCard(Clause clause, const ModelSession& model)
    : clause_(clause), model_(model), count_(makeLabel("muted")), layout_(new QVBoxLayout(this)) {
    const Wording& wording = wordings[static_cast<std::size_t>(clause)];
    setObjectName(QString(wording.title).toLower() + "Card");
    setProperty("look", "card");
    QLabel* title = makeLabel("badge", wording.title);
    title->setToolTip(wording.meaning);
    count_->setObjectName("acceptedCount");
    count_->setToolTip("How many nodes these conditions accept on their own");
    QToolButton* add = makeButton("link", "addCondition", "+ Condition", "Add a condition");
    add->setMenu(new QMenu(add));

    auto* header = new QHBoxLayout;
    header->setSpacing(8);
    header->addWidget(title, 0, Qt::AlignVCenter);
    header->addWidget(count_);
    header->addStretch();
    header->addWidget(add);
    layout_->setContentsMargins(9, 6, 5, 8);
    layout_->setSpacing(5);
    layout_->addLayout(header);

    connect(add->menu(), &QMenu::aboutToShow, this, [this, add] {
        std::vector<std::string> types;
        for (const Condition& condition : conditions())
            types.insert(types.end(), condition.types.begin(), condition.types.end());
        fillConditionMenu(*add->menu(), model_.document() ? &model_.document()->vocabulary : nullptr, types,
                          [this](const Condition& condition) { addChosen(condition); });
    });
    settleRows();
}

Conditions ClauseCard::conditions() const {
    Conditions conditions;
    for (const ConditionRow* row : rows_)
        conditions.push_back(row->condition());
    return conditions;
}

void ClauseCard::setConditions(const Conditions& conditions) {
    while (!rows_.empty())
        dropRow(rows_.back());
    for (const Condition& condition : conditions)
        addRow(condition);
    settleRows();
}

void ClauseCard::setAcceptedCount(std::optional<std::size_t> count) {
    count_->setText(count ? toQt(counted(*count, "node")) : "");
    setLook(count_, count == 0U && clause_ != Clause::Relay ? "warning" : "muted");
}

ConditionRow* ClauseCard::addRow(const Condition& condition) {
    auto* row = new ConditionRow(condition, clause_ == Clause::Relay ? Arity::Step : Arity::Node, model_);
    rows_.push_back(row);
    layout_->addWidget(row);
    connect(row, &ConditionRow::edited, this, &ClauseCard::edited);
    connect(row, &ConditionRow::removeRequested, this, [this, row] {
        dropRow(row);
        settleRows();
        emit edited(nullptr);
    });
    return row;
}

void ClauseCard::dropRow(ConditionRow* row) {
    std::erase(rows_, row);
    layout_->removeWidget(row);
    row->hide();
    row->deleteLater();
}

void ClauseCard::addChosen(const Condition& condition) {
    // A blank row, or one that says "any node", only stood in for this.
    const Condition& first = rows_.front()->condition();
    if (rows_.size() == 1 && (first == Condition() || first.kind == Condition::Kind::Anything))
        dropRow(rows_.front());
    ConditionRow* row = addRow(condition);
    settleRows();
    row->focusInput();
    emit edited(nullptr);
}

void ClauseCard::settleRows() {
    if (rows_.empty())
        addRow({});
    for (ConditionRow* row : rows_)
        row->setPlace(row == rows_.front(), rows_.size() == 1,
                      wordings[static_cast<std::size_t>(clause_)].hint);
}

} // namespace opscope
