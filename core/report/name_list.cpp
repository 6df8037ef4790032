#include "core/report/name_list.h"

#include "core/base/text.h"
#include "core/graph/display.h"
#include "core/report/csv.h"
#include "core/report/json_report.h"

#include <fmt/format.h>

namespace opscope {

std::string nameList(const Model& model, std::span<const NodeId> nodes, NameFormat format) {
    std::string text;
    switch (format) {
    case NameFormat::Text:
        for (const NodeId id : nodes)
            text += nodeLabel(model, id) + '\n';
        return text;
    case NameFormat::Json: return nodesJson(model, nodes) + '\n';
    case NameFormat::Csv:
        for (const NodeId id : nodes)
            text += fmt::format("{},{},{}\n", csvCell(model.idText(id)), csvCell(model[id].name),
                                csvCell(model[id].type()));
        return "id,name,type\n" + text;
    case NameFormat::Python:
        // A JSON string is a Python string too.
        for (const NodeId id : nodes)
            text += (text.empty() ? "" : ", ") + jsonString(model[id].name);
        return "[" + text + "]\n";
    }
    return text;
}

} // namespace opscope
