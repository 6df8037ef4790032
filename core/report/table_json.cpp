#include "core/report/table_json.h"

#include "core/base/text.h"
#include "core/explain/miss_wording.h"
#include "core/graph/display.h"
#include "core/match/datum_operations.h"

#include <fmt/format.h>

#include <cmath>

namespace opscope {
namespace {

bool isTooLargeToList(const Datum& datum) {
    constexpr double mostElements = 1024;
    const auto* block = datum.as<Datum::Block>();
    double elements = 1;
    for (const std::int64_t size : block != nullptr ? block->tensor->shape : std::span<const std::int64_t>())
        elements *= static_cast<double>(std::max<std::int64_t>(size, 1));
    return elements > mostElements;
}

} // namespace

Json datumJson(const Model& model, const Datum& datum, Scratch& scratch) {
    if (const auto* flag = datum.as<bool>())
        return *flag;
    if (const auto* integer = datum.as<std::int64_t>())
        return *integer;
    if (const auto* real = datum.as<double>())
        return std::isfinite(*real) ? Json(withShortestDigits(*real)) : Json(fmt::format("{}", *real));
    if (const auto* text = datum.as<std::string_view>())
        return validUtf8(*text);
    if (const auto* node = datum.as<NodeId>())
        return validUtf8(model[*node].name.empty() ? nodeLabel(model, *node) : model[*node].name);
    if (const auto* value = datum.as<ValueId>())
        return validUtf8(model[*value].name);
    if (const auto* attributes = datum.as<Datum::AttributesOf>()) {
        Json object = Json::object();
        for (const Attribute& attribute : attributes->node->attributes)
            object[validUtf8(attribute.name)] =
                datumJson(model, attributeDatum(model, *attributes->node, attribute.name, scratch), scratch);
        return object;
    }
    if (isTooLargeToList(datum))
        return validUtf8(datumText(model, datum, scratch));
    const Datum size = length(datum);
    if (size.isUnknown())
        return nullptr;
    Json list = Json::array();
    for (std::int64_t place = 0; place < *size.as<std::int64_t>(); ++place)
        list.push_back(datumJson(model, element(datum, {place}, scratch), scratch));
    return list;
}

Json rowJson(const ResultTable& table, std::size_t row) {
    Json object = Json::object();
    for (const ResultTable::Heading& heading : table.headings()) {
        Scratch scratch;
        // A `graph` may call a node "match" or "shape".
        std::string key = validUtf8(heading.key);
        while (object.contains(key))
            key += '_';
        object[key] = datumJson(table.model(), table.datumAt(row, heading, scratch), scratch);
    }
    return object;
}

} // namespace opscope
