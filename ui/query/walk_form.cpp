#include "ui/query/walk_form.h"

#include "ui/query/clause_card.h"
#include "ui/query/relay_hints.h"
#include "ui/widgets/looks.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QSpinBox>
#include <QVBoxLayout>

namespace opscope {
namespace {

/// Its lowest value, one below any that a query can have, stands for no bound.
QSpinBox* makeBound(const char* name, const QString& purpose) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setToolTip(purpose);
    box->setAccessibleName(purpose);
    box->setRange(0, std::numeric_limits<int>::max());
    box->setSpecialValueText("any");
    box->setFixedWidth(68);
    return box;
}

std::optional<std::uint32_t> boundOf(const QSpinBox* box) {
    return box->value() == box->minimum() ? std::nullopt : std::optional<std::uint32_t>(box->value());
}

void setBound(QSpinBox* box, std::optional<std::uint32_t> bound) {
    box->setMinimum(bound == 0U ? -1 : 0);
    box->setValue(bound ? static_cast<int>(*bound) : 0);
}

Conditions passingNothing() {
    return {{.kind = Condition::Kind::Nothing}};
}

} // namespace

WalkForm::WalkForm(QuerySession& query, const Revisions& revisions, const MatchSession& match)
    : QueryForm(query, revisions), match_(match) {
    const std::array<ClauseCard::Wording, 4> wordings{{
        {"Start", "Where a path begins", "Click to pick an operator type"},
        {"Relay", "Which steps a path may take on its way", "Any step, or pick types"},
        {"End", "Where a path stops", "As far as it goes, or pick types"},
        {"Via", "A node that each path must pass between its ends", "Pick an operator type"},
    }};
    QVBoxLayout* layout = &column();
    for (const Clause clause : {Clause::Start, Clause::Relay, Clause::End, Clause::Via}) {
        const auto place = static_cast<std::size_t>(clause);
        cards_[place] =
            new ClauseCard(wordings[place], clause == Clause::Relay ? Arity::Step : Arity::Node, revisions);
        layout->addWidget(card(clause));
        connect(card(clause), &ClauseCard::edited, this, &WalkForm::commit);
    }
    card(Clause::Via)->hide();
    direct_ = new QCheckBox("Directly");
    direct_->setObjectName("directly");
    direct_->setToolTip("Pass no node: the end must be next to the start");
    card(Clause::Relay)->addToHeader(direct_);
    card(Clause::Relay)->layout()->addWidget(new RelayHints(query, revisions, match));
    connect(direct_, &QCheckBox::clicked, this, &WalkForm::setDirect);
    connect(card(Clause::Relay), &ClauseCard::edited, this, &WalkForm::showDirect);
    layout->addLayout(buildOptions());

    connect(&match, &MatchSession::detailsChanged, this, &WalkForm::showCounts);
    showCounts();
}

QLayout* WalkForm::buildOptions() {
    down_ = makeButton("segment", "down", "↓ Down", "Walk toward the outputs");
    up_ = makeButton("segment", "up", "↑ Up", "Walk toward the inputs");
    auto* directions = new QButtonGroup(this);
    for (QToolButton* button : {down_, up_}) {
        button->setCheckable(true);
        directions->addButton(button);
    }
    down_->setChecked(true);
    greedy_ = new QCheckBox("Greedy");
    greedy_->setObjectName("greedy");
    greedy_->setToolTip("Go on past an end that passes the relay, to the last one");
    via_ = new QCheckBox("Via");
    via_->setObjectName("via");
    via_->setToolTip("Keep only paths that pass a certain node");
    minLength_ = makeBound("minLength", "The fewest nodes on a path, its ends included");
    maxLength_ = makeBound("maxLength", "The most nodes on a path, its ends included");

    for (QAbstractButton* button : std::initializer_list<QAbstractButton*>{up_, greedy_, via_})
        connect(button, &QAbstractButton::toggled, this, [this] { commit(nullptr); });
    connect(via_, &QCheckBox::toggled, card(Clause::Via), &QWidget::setVisible);
    for (QSpinBox* box : {minLength_, maxLength_})
        connect(box, &QSpinBox::valueChanged, this, [this, box] { commit(box); });

    auto* switches = new QHBoxLayout;
    switches->setSpacing(2);
    switches->addWidget(down_);
    switches->addWidget(up_);
    for (QCheckBox* box : {greedy_, via_}) {
        switches->addSpacing(12);
        switches->addWidget(box);
    }
    switches->addStretch();
    auto* length = new QHBoxLayout;
    length->setSpacing(6);
    length->addWidget(makeLabel("muted", "Length from"));
    length->addWidget(minLength_);
    length->addWidget(makeLabel("muted", "to"));
    length->addWidget(maxLength_);
    length->addWidget(makeLabel("muted", "nodes"));
    length->addStretch();
    auto* options = new QVBoxLayout;
    options->setContentsMargins(2, 2, 0, 0);
    options->addLayout(switches);
    options->addLayout(length);
    return options;
}

std::string WalkForm::text() const {
    const WalkDraft draft{card(Clause::Start)->conditions(),
                          card(Clause::Relay)->conditions(),
                          card(Clause::End)->conditions(),
                          via_->isChecked() ? card(Clause::Via)->conditions() : Conditions(),
                          up_->isChecked() ? Direction::Up : Direction::Down,
                          greedy_->isChecked(),
                          boundOf(minLength_),
                          boundOf(maxLength_),
                          preamble()};
    return queryText(draft);
}

void WalkForm::present(const Query* query, bool afresh) {
    const WalkDraft draft = query != nullptr ? draftOf(*query) : WalkDraft();
    const std::array clauses{&draft.start, &draft.relay, &draft.end, &draft.via};
    for (std::size_t place = 0; place < clauses.size(); ++place)
        cards_[place]->setConditions(*clauses[place], afresh);
    (draft.direction == Direction::Up ? up_ : down_)->setChecked(true);
    greedy_->setChecked(draft.greedy);
    via_->setChecked(!draft.via.empty());
    setBound(minLength_, draft.minLength);
    setBound(maxLength_, draft.maxLength);
    showDirect();
}

void WalkForm::setDirect(bool isDirect) {
    if (isDirect)
        relayBefore_ = card(Clause::Relay)->conditions();
    card(Clause::Relay)->setConditions(isDirect ? passingNothing() : std::exchange(relayBefore_, {}), true);
    showDirect();
    commit(nullptr);
}

void WalkForm::showDirect() {
    const bool isDirect = card(Clause::Relay)->conditions() == passingNothing();
    direct_->setChecked(isDirect);
    card(Clause::Relay)->setRowsHidden(isDirect);
}

void WalkForm::showCounts() {
    const std::optional<Acceptance>& accepted = match_.acceptance();
    card(Clause::Start)->setAcceptedCount(accepted ? std::optional(accepted->start) : std::nullopt);
    card(Clause::Relay)->setAcceptedCount(accepted ? std::optional(accepted->relay) : std::nullopt);
    card(Clause::End)->setAcceptedCount(accepted ? accepted->end : std::nullopt);
    card(Clause::Via)->setAcceptedCount(accepted ? accepted->via : std::nullopt);
}

} // namespace opscope
