#include "ui/results/alike_bar.h"

#include "ui/render/strings.h"
#include "ui/widgets/flow_layout.h"
#include "ui/widgets/looks.h"

#include <QMenu>

namespace opscope {

AlikeBar::AlikeBar(MatchSession& match, ResultPages& pages) : match_(match), pages_(pages) {
    setObjectName("alikeBar");
    new FlowLayout(this);
    hide();
    connect(&pages.gathering(), &Gathering::finished, this, &AlikeBar::refill);
    connect(&pages, &ResultPages::narrowingChanged, this, &AlikeBar::refill);
    // The old switches stay until the new ones come, so that the table does not jump with each key.
    connect(&match, &MatchSession::answerChanged, this, [this] {
        setEnabled(false);
        if (!match_.hasMatches())
            hide();
    });
}

void AlikeBar::refill() {
    constexpr std::size_t mostSwitches = 3;
    const std::shared_ptr<const Gathered>& gathered = pages_.gathering().gathered();
    if (!gathered)
        return;
    for (QWidget* old : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        layout()->removeWidget(old);
        discard(old);
    }
    const AlikeGroups& groups = gathered->groups;
    const std::size_t switches = groups.size() > mostSwitches ? mostSwitches - 1 : groups.size();
    for (std::size_t group = 0; groups.size() > 1 && group < groups.size(); ++group) {
        if (group < switches || group == pages_.narrowing().group)
            layout()->addWidget(makeSwitch(groups, group));
    }
    if (switches < groups.size())
        layout()->addWidget(makeMenuOfRest(groups, switches));
    setEnabled(true);
    setVisible(groups.size() > 1);
}

QWidget* AlikeBar::makeSwitch(const AlikeGroups& groups, std::size_t group) {
    constexpr int widest = 240;
    const QString text = toQt(groups[group].text());
    QToolButton* button = makeButton(
        "segment", "alike", withoutMnemonic(fontMetrics().elidedText(text, Qt::ElideRight, widest)), text);
    button->setToolTip(plainToolTip(text + "\nClick to list only these, and again to list all."));
    button->setCheckable(true);
    button->setChecked(group == pages_.narrowing().group);
    connect(button, &QToolButton::clicked, this, [this, group] { toggle(group); });
    return button;
}

QWidget* AlikeBar::makeMenuOfRest(const AlikeGroups& groups, std::size_t first) {
    constexpr std::size_t mostEntries = 24;
    QToolButton* button = makeButton(
        "link", "moreAlike", toQt(groupedDigits(groups.size() - first) + " more"), "The other structures");
    auto* menu = new QMenu(button);
    const auto offer = [&](std::size_t group) {
        // The menu is gone once the bar is refilled, so it closes first.
        connect(
            menu->addAction(withoutMnemonic(toQt(groups[group].text()))), &QAction::triggered, this,
            [this, group] { toggle(group); }, Qt::QueuedConnection);
    };
    // Of very many, the rarest are the ones that are looked for.
    const std::size_t skipped = groups.size() - first - std::min(groups.size() - first, mostEntries);
    for (std::size_t group = first; group < groups.size(); ++group) {
        if (skipped > 0 && group == first + mostEntries / 2) {
            menu->addAction(toQt(counted(skipped, "other")) + " in between")->setEnabled(false);
            group += skipped;
        }
        offer(group);
    }
    button->setMenu(menu);
    return button;
}

void AlikeBar::toggle(std::size_t group) {
    const std::shared_ptr<const Gathered> gathered = pages_.gathering().gathered();
    if (!gathered || group >= gathered->groups.size())
        return;
    Narrowing narrowing = pages_.narrowing();
    narrowing.group = narrowing.group == group ? std::nullopt : std::optional(group);
    pages_.narrow(narrowing);
    if (const std::vector<std::size_t>& members = gathered->groups[group].members;
        narrowing.group && members.size() == 1)
        pages_.goTo(members.front());
    else if (match_.pick())
        match_.setPick(std::nullopt);
}

} // namespace opscope
