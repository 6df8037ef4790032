#include "ui/canvas/breadcrumb.h"

#include "core/graph/display.h"
#include "ui/canvas/group_areas.h"
#include "ui/render/strings.h"
#include "ui/widgets/looks.h"

#include <QMenu>

#include <numeric>

namespace opscope {
namespace {

constexpr int widestCrumb = 220;
constexpr int crumbSignWidth = 9;
constexpr int crumbPadding = 14;

} // namespace

Breadcrumb::Breadcrumb(ViewSession& view, Navigator& navigator)
    : view_(view), navigator_(navigator), more_(makeButton("link", "moreCrumbs", "…", "Further out")) {
    setObjectName("breadcrumb");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    more_->setParent(this);
    more_->hide();
    connect(more_, &QToolButton::clicked, this, &Breadcrumb::offerHidden);
    connect(&view, &ViewSession::settingsChanged, this, &Breadcrumb::follow);
    connect(&navigator, &Navigator::moved, this, &Breadcrumb::follow);
    follow();
}

std::vector<Breadcrumb::Crumb> Breadcrumb::crumbsInView() const {
    std::vector<Crumb> crumbs;
    if (!view_.revision())
        return crumbs;
    const std::vector<GraphId>& trail = view_.settings().trail;
    for (const GraphId graph : trail)
        crumbs.push_back({toQt(graphLabel(*view_.revision()->model, graph)), graph});
    const ScenePtr& scene = view_.scene();
    const QRectF area = navigator_.camera().visibleArea();
    if (!scene || (area.contains(scene->bounds()) && !scene->composition().view.only))
        return crumbs;
    for (const GroupId group : groupsInView(*scene, area)) {
        // In an overview a frame may stand for a whole run, and the modules in it for those of each layer.
        if (const std::uint32_t frame = scene->frameOf(group); scene->composition().view.page) {
            if (frame != noIndex)
                crumbs.push_back({scene->composition().frameCards[frame].title, group});
        } else if (scene->outline()[group].graph == trail.back()) {
            crumbs.push_back({shown(scene->outline()[group].name), group});
        }
    }
    return crumbs;
}

void Breadcrumb::follow() {
    std::vector<Crumb> crumbs = crumbsInView();
    if (crumbs == crumbs_)
        return;
    crumbs_ = std::move(crumbs);
    arrange();
}

void Breadcrumb::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void Breadcrumb::provide(std::size_t place) {
    if (place < buttons_.size())
        return;
    QToolButton* button = buttons_.emplace_back(makeButton("link", "crumb", {}, {}));
    button->setParent(this);
    connect(button, &QToolButton::clicked, this, [this, place] { goTo(place); });
    QLabel* sign = signs_.emplace_back(makeLabel("muted", "›"));
    sign->setParent(this);
    sign->setAlignment(Qt::AlignCenter);
}

void Breadcrumb::arrange() {
    constexpr int moreWidth = 26;
    const int buttonHeight = std::max(fontMetrics().height() + 8, 24);
    QFont bold = font();
    bold.setWeight(QFont::DemiBold);
    const auto metricsOf = [&](std::size_t place) {
        return QFontMetrics(place + 1 == crumbs_.size() ? bold : font());
    };
    std::vector<int> widths;
    for (std::size_t place = 0; place < crumbs_.size(); ++place) {
        provide(place);
        widths.push_back(std::min(metricsOf(place).horizontalAdvance(crumbs_[place].name) + 1, widestCrumb) +
                         crumbPadding + crumbSignWidth);
    }
    // The outer ones give way, since the inner ones are what changes.
    std::size_t first = 0;
    while (first + 1 < widths.size() &&
           std::reduce(widths.begin() + static_cast<std::ptrdiff_t>(first), widths.end()) +
                   (first > 0 ? moreWidth : -crumbSignWidth) >
               width())
        ++first;

    const int top = (height() - buttonHeight) / 2;
    more_->setGeometry(0, top, moreWidth, buttonHeight);
    more_->setVisible(first > 0);
    int left = first > 0 ? moreWidth : -crumbSignWidth;
    for (std::size_t place = 0; place < buttons_.size(); ++place) {
        const bool isShown = place >= first && place < crumbs_.size();
        signs_[place]->setVisible(isShown && place > 0);
        buttons_[place]->setVisible(isShown);
        if (!isShown)
            continue;
        const QString& name = crumbs_[place].name;
        const int room = std::min(widths[place], width() - left) - crumbSignWidth;
        signs_[place]->setGeometry(left, top, crumbSignWidth, buttonHeight);
        QToolButton* button = buttons_[place];
        setLook(button, place + 1 == crumbs_.size() ? "here" : "link");
        button->setText(
            withoutMnemonic(metricsOf(place).elidedText(name, Qt::ElideLeft, room - crumbPadding)));
        button->setToolTip(plainToolTip(name));
        button->setAccessibleName(name);
        button->setGeometry(left + crumbSignWidth, top, room, buttonHeight);
        left += widths[place];
    }
}

void Breadcrumb::offerHidden() {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    // Its entries are places in the crumbs as they are now.
    connect(&navigator_, &Navigator::moved, menu, &QMenu::close);
    connect(&view_, &ViewSession::settingsChanged, menu, &QMenu::close);
    for (std::size_t place = 0; place < crumbs_.size() && buttons_[place]->isHidden(); ++place) {
        menu->addAction(
            withoutMnemonic(fontMetrics().elidedText(crumbs_[place].name, Qt::ElideLeft, 2 * widestCrumb)),
            this, [this, place] { goTo(place); });
    }
    menu->popup(more_->mapToGlobal(more_->rect().bottomLeft()));
}

void Breadcrumb::goTo(std::size_t place) {
    const auto goal = crumbs_[place].goal;
    const ViewSettings& settings = view_.settings();
    if (const auto* graph = std::get_if<GraphId>(&goal)) {
        if (*graph == settings.trail.back() && !settings.focus && !settings.onlyMatches)
            navigator_.fit();
        else
            view_.enter(*graph);
    } else if (const QRectF rect = GroupAreas(*view_.scene())[std::get<GroupId>(goal)].rect; rect.isNull()) {
        view_.reveal({std::get<GroupId>(goal)});
    } else {
        navigator_.frame(rect);
    }
}

} // namespace opscope
