#include "core/report/name_list.h"

#include "core/base/text.h"
#include "core/graph/display.h"
#include "core/report/json_report.h"

#include <fmt/format.h>

namespace opscope {
namespace {

constexpr std::string_view csvHeader = "id,name,type\n";

bool looksLikeFormula(std::string_view text) {
    return trimmed(text).find_first_of("=+-@") == 0;
}

std::string csvCell(std::string_view bytes) {
    // Line breaks are kept, unless a reader that splits rows at one would then see a formula.
    std::string text;
    for (std::size_t end = 0; end != std::string_view::npos;) {
        end = bytes.find('\n');
        text += printable(bytes.substr(0, end));
        if (end != std::string_view::npos) {
            bytes.remove_prefix(end + 1);
            text += looksLikeFormula(bytes.substr(0, bytes.find('\n'))) ? "\\n" : "\n";
        }
    }
    if (looksLikeFormula(text))
        text.insert(0, 1, '\'');
    if (text.find_first_of(",\"\r\n") == std::string::npos)
        return text;
    std::string cell = "\"";
    for (const char letter : text)
        cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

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
