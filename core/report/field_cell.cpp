#include "core/report/field_cell.h"

#include "core/analysis/quantities.h"
#include "core/base/text.h"
#include "core/explain/miss_wording.h"
#include "core/graph/display.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace opscope {
namespace {

FieldCell textCell(std::string_view text) {
    return {printable(text), naturalSortKey(text)};
}

std::string ownAttributesText(const Model& model, const Node& node) {
    std::string text;
    for (const Attribute& attribute : node.attributes)
        text += (text.empty() ? "" : ", ") + attribute.name + " = " + attributeText(model, attribute);
    return text;
}

} // namespace

double withShortestDigits(double real) {
    if (std::abs(real) <= std::numeric_limits<float>::max() && static_cast<float>(real) == real) {
        const std::string digits = fmt::format("{}", static_cast<float>(real));
        std::from_chars(digits.data(), digits.data() + digits.size(), real);
    }
    return real;
}

FieldCell cellOf(const Model& model, const Datum& datum, Scratch& scratch, const Quantity* quantity) {
    if (const auto* text = datum.as<std::string_view>())
        return textCell(*text);
    if (const auto* node = datum.as<NodeId>())
        return textCell(nodeLabel(model, *node));
    if (const auto* value = datum.as<ValueId>())
        return textCell(model[*value].name);
    if (const auto* attributes = datum.as<Datum::AttributesOf>())
        return textCell(ownAttributesText(model, *attributes->node));
    if (const auto* shape = datum.as<std::span<const Dimension>>())
        return textCell(shapeText({.shape = Shape(shape->begin(), shape->end())}));
    if (datum.as<Datum::None>() != nullptr)
        return {"–", {}};

    const std::string text = datumText(model, datum, scratch);
    if (const auto* integer = datum.as<std::int64_t>())
        return {quantity != nullptr ? quantity->text({*integer}) : text, static_cast<double>(*integer)};
    if (const auto* real = datum.as<double>(); real != nullptr && !std::isnan(*real))
        return {text, *real};
    return datum.isUnknown() ? FieldCell{text, {}} : textCell(text);
}

} // namespace opscope
