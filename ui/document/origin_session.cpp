#include "ui/document/origin_session.h"

#include <algorithm>

namespace opscope {

OriginSession::OriginSession(const Revisions& revisions, ViewSession& view, GraphSelection& selection)
    : revisions_(revisions), view_(view), selection_(selection) {
    connect(&revisions, &Revisions::aboutToChange, this, &OriginSession::clear);
    connect(&revisions, &Revisions::sizesChanged, this, &OriginSession::search);
    connect(&selection, &GraphSelection::changed, this, [this] {
        if (asked_ && !isOnItsWay(selection_.currentItem()))
            clear();
    });
}

bool OriginSession::isOnItsWay(const Item& item) const {
    const auto isItem = [&](const auto& id) { return Item(id) == item; };
    return isItem(asked_->first) || (found_ && (std::ranges::any_of(found_->nodes, isItem) ||
                                                std::ranges::any_of(found_->values, isItem)));
}

void OriginSession::ask(ValueId value, std::size_t axis) {
    clear();
    selection_.choose(value);
    asked_ = {value, axis};
    search();
    emit asked();
}

void OriginSession::clear() {
    if (!std::exchange(asked_, std::nullopt))
        return;
    found_.reset();
    jobs_.cancel();
    view_.show(Priority::Origin, std::nullopt);
    emit changed();
}

void OriginSession::search() {
    if (!asked_)
        return;
    // Other types for the inputs may have changed the rank.
    if (const auto& shape = (*revisions_.sizedModel())[asked_->first].type.shape;
        shape && asked_->second >= shape->size())
        return clear();
    jobs_.start(
        [this, sized = revisions_.sizedModel(), model = revisions_.model(), asked = *asked_](const Job& job) {
            Result<SizeOrigin> origin = originOf(*sized, asked.first, asked.second, job.control);
            if (!origin)
                return;
            Layer layer = layerOf(*model, *origin);
            job.post([this, layer = std::move(layer),
                      found = std::make_shared<const SizeOrigin>(std::move(*origin))] {
                found_ = found;
                view_.show(Priority::Origin, layer);
                emit changed();
            });
        });
}

} // namespace opscope
