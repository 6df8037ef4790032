#include "core/report/name_list.h"

#include "core/base/text.h"
#include "core/graph/display.h"
#include "core/report/csv.h"
#include "core/report/json_report.h"

#include <fmt/format.h>

namespace opscope {
namespace {

constexpr std::string_view csvHeader = "id,name,type\n";

std::string csvRows(const Model& model, std::span<const NodeId> nodes, std::string_view firstCell) {
    std::string text;
    for (const NodeId id : nodes)
        text += fmt::format("{}{},{},{}\n", firstCell, csvCell(model.idText(id)), csvCell(model[id].name),
                            csvCell(model[id].type()));
    return text;
}

} // namespace

std::string nameList(const Model& model, std::span<const NodeId> nodes, NameFormat format) {
    std::string text;
    switch (format) {
    case NameFormat::Text:
        for (const NodeId id : nodes)
            text += nodeLabel(model, id) + '\n';
        return text;
    case NameFormat::Json: return nodesJson(model, nodes) + '\n';
    case NameFormat::Csv: return std::string(csvHeader) + csvRows(model, nodes, "");
    case NameFormat::Python:
        // A JSON string is a Python string too.
        for (const NodeId id : nodes)
            text += (text.empty() ? "" : ", ") + jsonString(model[id].name);
        return "[" + text + "]\n";
    }
    return text;
}

std::string csvHeaderWithModel() {
    return fmt::format("model,{}", csvHeader);
}

std::string csvRowsWithModel(const Model& model, std::span<const NodeId> nodes) {
    return csvRows(model, nodes, csvCell(model.path.string()) + ',');
}

} // namespace opscope
