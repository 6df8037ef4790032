#include "ui/results/alike_bar.h"

#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QHBoxLayout>
#include <QMenu>
#include <QResizeEvent>

#include <numeric>

namespace opscope {
namespace {

QString restText(std::size_t count) {
    return toQt(groupedDigits(count) + " more");
}

} // namespace

AlikeBar::AlikeBar(MatchSession& match, ResultPages& pages) : match_(match), pages_(pages) {
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    (new QHBoxLayout(this))->setContentsMargins({});
    layout()->setSizeConstraint(QLayout::SetNoConstraint);
    hide();
    connect(&pages.gathering(), &Gathering::finished, this, &AlikeBar::refill);
    connect(&pages, &ResultPages::narrowingChanged, this, &AlikeBar::refill);
    // The old switches stay until the new ones come, so that the table does not jump with each key.
    connect(&match, &MatchSession::answerChanged, this, [this] {
        if (!match_.hasMatches())
            hide();
    });
}

void AlikeBar::resizeEvent(QResizeEvent* event) {
    if (event->size().width() != event->oldSize().width())
        refill();
}

void AlikeBar::refill() {
    const std::shared_ptr<const Gathered>& gathered = pages_.gathering().gathered();
    if (!gathered)
        return;
    const AlikeGroups& groups = gathered->groups;
    setVisible(groups.size() > 1);
    if (isHidden())
        return;
    if (switches_ != nullptr)
        discard(switches_);
    switches_ = new QWidget;
    auto* row = new QHBoxLayout(switches_);
    row->setContentsMargins({});
    row->setSpacing(4);

    std::vector<std::size_t> order(groups.size());
    std::iota(order.begin(), order.end(), 0);
    const std::size_t shown = countThatFits(groups);
    // The one that is chosen takes the last place on the line.
    if (const std::size_t chosen = pages_.narrowing().group.value_or(0); chosen >= shown) {
        std::erase(order, chosen);
        order.insert(order.begin() + static_cast<std::ptrdiff_t>(shown - 1), chosen);
    }
    int room = width() - (shown < order.size() ? widthOfSwitch(restText(order.size() - shown)) : 0);
    for (const std::size_t group : std::span(order).first(shown)) {
        row->addWidget(makeSwitch(groups, group, room));
        room -= widthOfSwitch(toQt(groups[group].text()));
    }
    if (shown < order.size())
        row->addWidget(makeMenuOf(groups, std::span(order).subspan(shown)));
    row->addStretch();
    layout()->addWidget(switches_);
    switches_->show();
}

int AlikeBar::widthOfSwitch(const QString& text) const {
    constexpr int paddingAndGap = 28;
    return fontMetrics().horizontalAdvance(text) + paddingAndGap;
}

// The first two are always there, the second cut short if need be.
std::size_t AlikeBar::countThatFits(const AlikeGroups& groups) const {
    std::size_t count = 0;
    for (int used = 0; count < groups.size(); ++count) {
        const std::size_t rest = groups.size() - count - 1;
        used += widthOfSwitch(toQt(groups[count].text()));
        if (count > 1 && used + (rest > 0 ? widthOfSwitch(restText(rest)) : 0) > width())
            break;
    }
    return count;
}

QToolButton* AlikeBar::makeSwitch(const AlikeGroups& groups, std::size_t group, int room) {
    const QString text = toQt(groups[group].text());
    QToolButton* button = makeButton(
        "segment", "alike",
        withoutMnemonic(fontMetrics().elidedText(text, Qt::ElideRight, room - widthOfSwitch({}))), text);
    button->setToolTip(plainToolTip(text + "\nClick to list only these, and again to list all."));
    button->setCheckable(true);
    button->setChecked(group == pages_.narrowing().group);
    connect(button, &QToolButton::clicked, this, [this, group] { toggle(group); });
    return button;
}

QToolButton* AlikeBar::makeMenuOf(const AlikeGroups& groups, std::span<const std::size_t> rest) {
    constexpr std::size_t keptAtEachEnd = 12;
    QToolButton* button = makeButton("link", "moreAlike", restText(rest.size()), "The other structures");
    auto* menu = new QMenu(button);
    for (std::size_t place = 0; place < rest.size(); ++place) {
        // Of very many, the commonest and the rarest are the ones that are looked for.
        if (place == keptAtEachEnd && rest.size() > 2 * keptAtEachEnd) {
            menu->addAction(toQt(counted(rest.size() - 2 * keptAtEachEnd, "other")) + " in between")
                ->setEnabled(false);
            place = rest.size() - keptAtEachEnd;
        }
        menu->addAction(withoutMnemonic(toQt(groups[rest[place]].text())), this,
                        [this, group = rest[place]] { toggle(group); });
    }
    button->setMenu(menu);
    connect(&match_, &MatchSession::answerChanged, menu, &QMenu::hide);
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
