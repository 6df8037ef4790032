#include "core/report/field_cell.h"

#include "core/analysis/field_context.h"
#include "core/analysis/quantities.h"
#include "core/base/text.h"
#include "core/explain/miss_wording.h"
#include "core/graph/display.h"

#include <algorithm>

namespace opscope {
namespace {

/// Pads each run of digits with zeros, so that comparing letter by letter orders numbers by size.
FieldCell textCell(std::string_view text) {
    constexpr std::string_view digits = "0123456789";
    constexpr std::size_t width = 20;
    std::string key;
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t run = std::min(rest.find_first_not_of(digits), rest.size());
        const std::size_t size = run > 0 ? run : std::min(rest.find_first_of(digits), rest.size());
        key.append(run > 0 ? width - std::min(run, width) : 0, '0').append(rest.substr(0, size));
        rest.remove_prefix(size);
    }
    return {printable(text), asciiLower(key)};
}

std::string ownAttributesText(const Model& model, const Node& node) {
    std::string text;
    for (const Attribute& attribute : node.attributes)
        text += (text.empty() ? "" : ", ") + attribute.name + " = " + attributeText(model, attribute);
    return text;
}

} // namespace

FieldCell cellOf(const Analyses& analyses, const FieldInfo& field, NodeId node) {
    const Model& model = *analyses.model();
    Scratch scratch;
    const Datum datum = field.ofNode(model[node], {model, analyses, {}, scratch});
    if (const auto* text = datum.as<std::string_view>())
        return textCell(*text);
    if (const auto* attributes = datum.as<Datum::AttributesOf>())
        return textCell(ownAttributesText(model, *attributes->node));

    const std::string text = datumText(model, datum, scratch);
    const auto numberCell = [&](double number) {
        return FieldCell{field.quantity != nullptr ? field.quantity->text({number, 0}) : text, number};
    };
    if (const auto* integer = datum.as<std::int64_t>())
        return numberCell(static_cast<double>(*integer));
    if (const auto* real = datum.as<double>())
        return numberCell(*real);
    return datum.isUnknown() ? FieldCell{text, {}} : textCell(text);
}

} // namespace opscope
