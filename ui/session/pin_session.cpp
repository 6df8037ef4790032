#include "ui/session/pin_session.h"

#include "core/query/printer.h"
#include "ui/render/strings.h"

#include <algorithm>

namespace opscope {

PinSession::PinSession(const ModelSession& model, const QuerySession& query) : model_(model), query_(query) {
    connect(&model, &ModelSession::changed, this, [this] {
        for (Pin& pin : pins_)
            pin.answer.reset();
        answerTheRest();
    });
}

bool PinSession::isBeingEdited(const Pin& pin) const {
    return query_.query() && query_.query()->form == pin.query.form;
}

bool PinSession::canPin() const {
    return query_.query() && !query_.error() && pins_.size() < paletteSize &&
           std::ranges::none_of(pins_, [&](const Pin& pin) { return isBeingEdited(pin); });
}

void PinSession::pinQuery() {
    if (!canPin())
        return;
    Pin pin{query_.title(), query_.text(), *query_.query()};
    if (pin.title.isEmpty())
        pin.title = toQt(printQuery({pin.query.form})).simplified();
    while (std::ranges::count(pins_, pin.palettePlace, &Pin::palettePlace) > 0)
        ++pin.palettePlace;
    pins_.push_back(std::move(pin));
    answerTheRest();
}

void PinSession::remove(std::size_t place) {
    pins_.erase(pins_.begin() + static_cast<std::ptrdiff_t>(place));
    answerTheRest();
}

void PinSession::answerTheRest() {
    // Each change to the list comes through here and replaces the job, so the places that it posts are right.
    if (model_.revision() && !pins_.empty()) {
        jobs_.start([this, revision = model_.revision(), pins = pins_](const Job& job) {
            for (std::size_t place = 0; place < pins.size(); ++place) {
                if (pins[place].answer)
                    continue;
                job.post([this, place,
                          answer = sharedAnswer(revision, pins[place].query, job.control).value_or(nullptr)] {
                    pins_[place].answer = answer;
                    emit changed();
                });
            }
        });
    } else {
        jobs_.cancel();
    }
    emit changed();
}

} // namespace opscope
