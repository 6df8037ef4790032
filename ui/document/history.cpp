#include "ui/document/history.h"

#include <QScopedValueRollback>

#include <set>

namespace opscope {
namespace {

/// How things are drawn is no part of a place.
ViewSettings withSwitchesOf(const ViewSettings& current, ViewSettings settings) {
    settings.style = current.style;
    settings.hidesShapeArithmetic = current.hidesShapeArithmetic;
    settings.hidesQuantizers = current.hidesQuantizers;
    return settings;
}

/// For another size of the window or another style.
bool isReplanned(const ViewSettings& before, const ViewSettings& after) {
    return before.overview && after.overview && !before.isOverviewRefolded &&
           before.overview->outline != after.overview->outline;
}

bool areSameItems(const std::vector<Item>& one, const std::vector<Item>& other) {
    return one.size() == other.size() &&
           std::set(one.begin(), one.end()) == std::set(other.begin(), other.end());
}

} // namespace

History::History(ViewSession& view, Navigator& navigator, GraphSelection& selection)
    : view_(view), navigator_(navigator), selection_(selection), settings_(view.settings()) {
    connect(&view, &ViewSession::settingsChanged, this, &History::followSettings);
    connect(&view, &ViewSession::sceneChanged, this, &History::followScene);
    connect(&selection, &GraphSelection::changed, this, &History::followSelection);
    connect(&navigator, &Navigator::jumped, this, &History::followJump);
    connect(&navigator, &Navigator::panned, this, &History::keepSelection);
}

void History::followSettings() {
    const ViewSettings before = std::exchange(settings_, view_.settings());
    if (isTravelling_ || isUnderWay_ || !view_.scene() || withSwitchesOf(settings_, before) == settings_ ||
        isReplanned(before, settings_))
        return;
    leave({before, selected_, navigator_.viewpoint()});
    isUnderWay_ = !view_.sceneIsCurrent();
}

void History::followScene() {
    isUnderWay_ = false;
    selectedBefore_.reset();
    // Only a new revision takes the scene away.
    if (view_.scene())
        return;
    behind_.clear();
    ahead_.clear();
    emit changed();
}

void History::followSelection() {
    std::vector<Item> now = selection_.itemsWithCurrentLast();
    if (!areSameItems(now, selected_))
        selectedBefore_ = std::move(selected_);
    selected_ = std::move(now);
}

void History::followJump(const Navigator::Viewpoint& from, const std::vector<Item>& goal) {
    std::optional<std::vector<Item>> before = std::exchange(selectedBefore_, std::nullopt);
    if (isTravelling_ || !view_.scene())
        return;
    if (goal.empty() || !areSameItems(goal, selected_))
        before.reset();
    if (isUnderWay_) {
        if (before)
            behind_.back().selected = std::move(*before);
    } else if (before || from != navigator_.viewpoint() || navigator_.isAboutToReveal()) {
        leave({settings_, before.value_or(selected_), from});
    }
}

void History::leave(Place place) {
    constexpr std::size_t mostPlaces = 200;
    behind_.push_back(std::move(place));
    if (behind_.size() > mostPlaces)
        behind_.pop_front();
    ahead_.clear();
    emit changed();
}

void History::travel(std::deque<Place>& from, std::deque<Place>& to) {
    if (from.empty())
        return;
    const QScopedValueRollback travelling(isTravelling_, true);
    const bool wasSeen = !std::exchange(isUnderWay_, false);
    to.push_back({settings_, selected_, wasSeen ? navigator_.viewpoint() : Navigator::Viewpoint()});
    const Place place = std::move(from.back());
    from.pop_back();
    navigator_.returnTo(withSwitchesOf(settings_, place.settings), place.viewpoint);
    selection_.restore(place.selected);
    selectedBefore_.reset();
    emit changed();
}

} // namespace opscope
