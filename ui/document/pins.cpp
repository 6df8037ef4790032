#include "ui/document/pins.h"

#include "core/compose/type_warnings.h"
#include "core/query/expressions.h"
#include "core/query/lexer.h"
#include "core/query/parser.h"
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
    std::ignore = restore(std::move(pin));
}

Result<bool> Pins::restore(Pin pin) {
    if (std::ranges::any_of(pins_, [&](const auto& other) { return other->query.form == pin.query.form; }))
        return false;
    if (pins_.size() == paletteSize)
        return failure("no colour is left for it");
    pin.palettePlace %= paletteSize;
    while (std::ranges::count(pins_, pin.palettePlace, &Pin::palettePlace) > 0)
        pin.palettePlace = (pin.palettePlace + 1) % paletteSize;
    if (!checkName(pin.palettePlace, pin.name, nullptr))
        pin.name.clear();
    pins_.push_back(std::make_shared<const Pin>(std::move(pin)));
    emit changed();
    return true;
}

Result<void> Pins::checkName(std::size_t palettePlace, const std::string& name, const Model* model) const {
    if (!isWord(name))
        return failure("a name is one word of letters, digits and underscores");
    // Such a name would be taken for the pin while the longer word is typed.
    const bool beginsField = std::ranges::any_of(
        fieldTable(), [&](const FieldInfo& field) { return field.name.starts_with(name); });
    const bool isType =
        model != nullptr && std::ranges::any_of(knownTypes(*model), [&](const std::string& type) {
            return equalIgnoringCase(type, name) || type.starts_with(name);
        });
    if (!mayNameLet(name) || findFunction(name, false) != nullptr || beginsField || isType)
        return failure("this is a keyword, a type or a field, or the start of one");
    if (std::ranges::any_of(
            pins_, [&](const auto& pin) { return pin->name == name && pin->palettePlace != palettePlace; }))
        return failure("another pin has this name");
    return {};
}

void Pins::setName(std::size_t palettePlace, const std::string& name) {
    for (std::shared_ptr<const Pin>& pin : pins_) {
        if (pin->palettePlace == palettePlace)
            pin = std::make_shared<const Pin>(Pin{toQt(name), pin->text, pin->query, palettePlace, name});
    }
    emit changed();
}

std::vector<Let> Pins::named() const {
    std::vector<Let> lets;
    for (const std::shared_ptr<const Pin>& pin : pins_) {
        if (!pin->name.empty())
            lets.push_back({pin->name, {}, answerOf(pin->query, {})});
    }
    return lets;
}

void Pins::remove(std::size_t palettePlace) {
    std::erase_if(pins_, [&](const auto& pin) { return pin->palettePlace == palettePlace; });
    emit changed();
}

} // namespace opscope
