#include "core/report/field_cell.h"

#include "core/analysis/field_context.h"
#include "core/analysis/quantities.h"
#include "core/base/text.h"
#include "core/explain/miss_wording.h"
#include "core/graph/display.h"

#include <algorithm>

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

FieldCell cellOf(const Analyses& analyses, const FieldInfo& field, NodeId node) {
    const Model& model = *analyses.model();
    Scratch scratch;
    const Datum datum = field.ofNode(model[node], {model, analyses, {}, scratch});
    if (const auto* text = datum.as<std::string_view>())
        return textCell(*text);
    if (const auto* attributes = datum.as<Datum::AttributesOf>())
        return textCell(ownAttributesText(model, *attributes->node));

    const std::string text = datumText(model, datum, scratch);
    if (const auto* integer = datum.as<std::int64_t>())
        return {field.quantity != nullptr ? field.quantity->text({*integer}) : text,
                static_cast<double>(*integer)};
    if (const auto* real = datum.as<double>())
        return {text, *real};
    return datum.isUnknown() ? FieldCell{text, {}} : textCell(text);
}

} // namespace opscope
