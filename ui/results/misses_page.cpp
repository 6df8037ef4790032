#include "ui/results/misses_page.h"

#include "core/graph/display.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"
#include "ui/widgets/tables.h"

#include <QListWidget>
#include <QVBoxLayout>

namespace opscope {
namespace {

void describeMiss(QListWidgetItem& item, const Model& model, const NearMiss& miss) {
    item.setText(toQt(miss.reason) + ".");
    item.setData(DetailRole, "at " + toQt(nodeLabel(model, miss.blockedAt)));
    item.setToolTip(plainToolTip(
        toQt("Blocked at " + model.mention(miss.blockedAt) + "\nRoot: " + model.mention(miss.root))));
}

} // namespace

MissesPage::MissesPage(const Revisions& revisions, QuerySession& query, MatchSession& match,
                       MissSession& misses)
    : revisions_(revisions),
      query_(query),
      match_(match),
      misses_(misses),
      heading_(makeLabel("muted")),
      all_(makeButton("link", "allMisses", "Show All", "List all near misses again")),
      stepper_(new QWidget),
      member_(makeLabel("muted")),
      list_(makeEntryList("missList", "Near misses, closest first")),
      fix_(makeButton("action", "applyFix", {}, "Change the query so that this place matches")) {
    heading_->setObjectName("missHeading");
    heading_->setWordWrap(true);
    heading_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    fix_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    member_->setObjectName("missMember");
    QToolButton* previous = makeButton("segment", "previousMiss", "‹", "The previous place with this reason");
    QToolButton* next = makeButton("segment", "nextMiss", "›", "The next place with this reason");
    auto* steps = new QHBoxLayout(stepper_);
    steps->setContentsMargins({});
    steps->setSpacing(4);
    steps->addWidget(previous);
    steps->addWidget(member_);
    steps->addWidget(next);
    // The list must not move under the pointer when a click brings up the buttons.
    heading_->setMinimumHeight(next->sizeHint().height());
    auto* head = new QHBoxLayout;
    head->setContentsMargins(10, 4, 6, 4);
    head->addWidget(heading_, 1);
    head->addWidget(stepper_);
    head->addWidget(all_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(head);
    layout->addWidget(list_, 1);
    layout->addWidget(fix_);

    connect(&misses, &MissSession::changed, this, &MissesPage::showList);
    connect(&misses, &MissSession::shownChanged, this, &MissesPage::showChosen);
    connect(previous, &QToolButton::clicked, this, [this] { step(false); });
    connect(next, &QToolButton::clicked, this, [this] { step(true); });
    connect(all_, &QToolButton::clicked, this, [&misses] { misses.askAbout({}); });
    connect(list_, &QListWidget::itemSelectionChanged, this, [this, &misses] {
        if (!list_->selectedItems().isEmpty())
            misses.show(static_cast<std::size_t>(list_->row(list_->selectedItems().front())));
    });
    connect(fix_, &QToolButton::clicked, this, [this, &misses] {
        if (const NearMiss* miss = misses.shown(); miss != nullptr && miss->fix)
            query_.edit(toQt(miss->fix->query));
    });
    showList();
}

QString MissesPage::heading() const {
    const std::optional<Explanation>& found = misses_.explanation();
    if (const NodeId node = misses_.node()) {
        const QString name = toQt(revisions_.model()->mention(node));
        return found && found->nodeMatches ? name + " is part of the answer." : "Why not " + name + "?";
    }
    if (!found)
        return match_.isCurrent() ? "Looking…" : "";
    const std::shared_ptr<const Answer>& answer = match_.answer();
    // Why the answer itself is incomplete stands right above.
    const bool isCutShort = !found->complete && answer && answer->complete();
    const QString doubt = isCutShort ? ' ' + asSentence(whyIncomplete(*answer, *found)) : QString();
    if (found->misses.empty())
        return found->complete ? "Nothing else comes close." : "None found." + doubt;
    return (found->groups.size() < found->groupCount
                ? QString("The closest %1 kinds.").arg(found->groups.size())
                : "Closest first.") +
           doubt;
}

void MissesPage::showList() {
    const QSignalBlocker quiet(list_);
    list_->clear();
    if (const std::optional<Explanation>& found = misses_.explanation()) {
        const Model& model = *revisions_.model();
        for (const MissGroup& group : found->groups) {
            auto* item = new QListWidgetItem(list_);
            describeMiss(*item, model, group.members.front());
            if (group.members.size() > 1)
                item->setData(TallyRole, "×" + toQt(groupedDigits(group.members.size())));
        }
    }
    heading_->setText(heading());
    all_->setVisible(static_cast<bool>(misses_.node()));
    showChosen();
}

void MissesPage::showChosen() {
    const QSignalBlocker quiet(list_);
    const NearMiss* miss = misses_.shown();
    list_->setCurrentRow(miss != nullptr ? static_cast<int>(miss->group) : -1);
    const std::size_t count = miss != nullptr ? misses_.explanation()->groups[miss->group].members.size() : 0;
    stepper_->setVisible(count > 1);
    if (count > 1) {
        member_->setText(toQt(groupedDigits(misses_.shownMember() + 1) + " of " + groupedDigits(count)));
        describeMiss(*list_->currentItem(), *revisions_.model(), *miss);
    }
    fix_->setVisible(miss != nullptr && miss->fix);
    if (miss != nullptr && miss->fix)
        fix_->setText(withoutMnemonic(toQt(miss->fix->summary)));
}

void MissesPage::step(bool forward) {
    const std::size_t group = misses_.shown()->group;
    const std::size_t count = misses_.explanation()->groups[group].members.size();
    misses_.show(group, (misses_.shownMember() + (forward ? 1 : count - 1)) % count);
}

} // namespace opscope
