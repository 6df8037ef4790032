#include "ui/document/pins.h"

#include "core/query/printer.h"
#include "ui/render/strings.h"

namespace opscope {

bool Pins::canPin(const QuerySession& editor) const {
    return editor.isWhole() && pins_.size() < paletteSize &&
           std::ranges::none_of(pins_, [&](const auto& pin) { return pin->isBeingEdited(editor); });
}

void Pins::pin(const QuerySession& editor) {
    if (!canPin(editor))
        return;
    Pin pin{editor.title(), editor.text(), *editor.query()};
    if (pin.title.isEmpty())
        pin.title = toQt(printQuery({pin.query.form})).simplified();
    while (std::ranges::count(pins_, pin.palettePlace, &Pin::palettePlace) > 0)
        ++pin.palettePlace;
    pins_.push_back(std::make_shared<const Pin>(std::move(pin)));
    emit changed();
}

void Pins::remove(std::size_t palettePlace) {
    std::erase_if(pins_, [&](const auto& pin) { return pin->palettePlace == palettePlace; });
    emit changed();
}

} // namespace opscope
