#include "core/compose/vocabulary.h"

#include "core/base/text.h"
#include "core/graph/display.h"
#include "core/query/printer.h"

#include <algorithm>

namespace opscope {

const Vocabulary::Type* Vocabulary::find(std::string_view spelling) const {
    const auto found = std::ranges::find_if(
        types, [&](const Type& type) { return equalIgnoringCase(type.spelling, spelling); });
    return found == types.end() ? nullptr : &*found;
}

Vocabulary vocabularyOf(const Model& model) {
    std::map<std::string_view, std::set<std::string>> attributes;
    for (const auto& op : model.operators) {
        for (const Attribute& attribute : op->defaults)
            attributes[op->type].insert(attribute.name);
    }
    for (const Node& node : model.nodes) {
        for (const Attribute& attribute : node.attributes)
            attributes[node.type()].insert(attribute.name);
    }
    Vocabulary vocabulary;
    for (const auto& [type, count] : typeCounts(model)) {
        vocabulary.types.push_back({printType({{}, type, {}}), count, attributes[type]});
        vocabulary.attributes.merge(attributes[type]);
    }
    std::set<std::string_view> dtypes;
    for (const Value& value : model.values)
        dtypes.insert(value.type.dtype());
    dtypes.erase("");
    for (const std::string_view dtype : dtypes)
        vocabulary.dtypes.emplace(dtype);
    return vocabulary;
}

} // namespace opscope
