#include "core/report/cost_report.h"

#include "core/algebra/size_text.h"
#include "core/base/text.h"
#include "core/graph/display.h"
#include "core/report/csv.h"
#include "core/report/json.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace opscope {
namespace {

std::string_view headingOf(RowsBy by) {
    return by == RowsBy::Type ? "type" : (by == RowsBy::Scope ? "scope" : "node");
}

std::string labelOf(const Model& model, const Breakdown::Row& row, RowsBy by) {
    if (!row.node)
        return "(unread weights)";
    return by == RowsBy::Node ? nodeLabel(model, row.node)
                              : (row.name.empty() ? "(no scope)" : printable(row.name));
}

/// In characters, of UTF-8.
std::size_t widthOf(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(
        text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }));
}

/// The first column is set flush left, and the others flush right.
std::string tableText(const std::vector<std::vector<std::string>>& lines) {
    std::vector<std::size_t> widths(lines.front().size());
    for (const std::vector<std::string>& cells : lines)
        std::ranges::transform(cells, widths, widths.begin(), [](const std::string& cell, std::size_t width) {
            return std::max(widthOf(cell), width);
        });
    std::string text;
    for (const std::vector<std::string>& cells : lines) {
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const std::string padding(widths[column] - widthOf(cells[column]), ' ');
            text += "  " + (column == 0 ? cells[column] + padding : padding + cells[column]);
        }
        text += '\n';
    }
    return text;
}

} // namespace

std::string totalsText(const Totals& totals) {
    std::string text;
    for (const Measure measure : allMeasures)
        text += fmt::format("  {:16}  {}\n", titleOf(measure), amountText(totals[measure], unitOf(measure)));
    const std::string gaps = gapsText(totals);
    return gaps.empty() ? text : text + "  " + gaps + '\n';
}

std::string gapsText(const Totals& totals) {
    constexpr std::array reasons{"", " of unknown shape", " of an unknown operator",
                                 " that may run any number of times"};
    std::vector<std::string> parts;
    for (std::size_t gap = 1; gap < reasons.size(); ++gap) {
        if (totals.gaps[gap].first > 0)
            parts.push_back(counted(totals.gaps[gap].first, "node") + reasons[gap]);
    }
    return parts.empty() ? "" : fmt::format("Multiply-adds leave out {}.", fmt::join(parts, ", and "));
}

std::string costsText(const Model& model, const Breakdown& breakdown, RowsBy by) {
    std::vector<std::pair<std::pair<double, double>, const Breakdown::Row*>> ranked;
    for (const Breakdown::Row& row : breakdown.rows) {
        if (!row.totals[Measure::Parameters].isNothing() || !row.totals[Measure::MultiplyAdds].isNothing())
            ranked.push_back(
                {{row.totals[Measure::MultiplyAdds].magnitude(), row.totals[Measure::Parameters].magnitude()},
                 &row});
    }
    std::ranges::stable_sort(ranked, std::greater<>(), [](const auto& entry) { return entry.first; });
    std::vector<std::vector<std::string>> lines{{std::string(headingOf(by)), "nodes"}};
    for (const Measure measure : summedMeasures)
        lines.front().push_back(asciiLower(titleOf(measure)));
    for (const auto& [rank, row] : ranked) {
        lines.push_back({labelOf(model, *row, by), groupedDigits(row->totals.nodeCount)});
        for (const Measure measure : summedMeasures)
            lines.back().push_back(amountText(row->totals[measure], unitOf(measure)));
    }
    return fmt::format("{}: {}\n{}{}", printable(model.path.string()),
                       counted(breakdown.all.nodeCount, "node"), totalsText(breakdown.all),
                       ranked.empty() ? "" : '\n' + tableText(lines));
}

std::string costsJson(const Model& model, const Breakdown& breakdown, RowsBy by) {
    Json json{{"model", validUtf8(model.path.string())}};
    json.update(totalsJson(breakdown.all));
    Json& rows = json["rows"] = Json::array();
    for (const Breakdown::Row& row : breakdown.rows) {
        Json entry{{"name", row.node ? Json(validUtf8(row.name)) : Json()}};
        if (by == RowsBy::Node)
            entry.update({{"id", row.node ? Json(validUtf8(model.idText(row.node))) : Json()},
                          {"type", row.node ? Json(validUtf8(model[row.node].type())) : Json()}});
        entry["nodes"] = row.totals.nodeCount;
        entry.update(totalsJson(row.totals));
        rows.push_back(std::move(entry));
    }
    return json.dump();
}

std::string costsCsv(const Model& model, const Breakdown& breakdown, RowsBy by) {
    std::string text = by == RowsBy::Node ? "id,name,type,nodes" : fmt::format("{},nodes", headingOf(by));
    for (const Measure measure : allMeasures)
        text += fmt::format(",{}", keyOf(measure));
    for (const Breakdown::Row& row : breakdown.rows) {
        const std::string name = csvCell(row.node ? row.name : labelOf(model, row, by));
        text +=
            '\n' + (by != RowsBy::Node ? name
                                       : (row.node ? fmt::format("{},{},{}", csvCell(model.idText(row.node)),
                                                                 name, csvCell(model[row.node].type()))
                                                   : ',' + name + ','));
        text += fmt::format(",{}", row.totals.nodeCount);
        for (const Amount& amount : row.totals.amounts)
            text += ',' + (amount.unknownTerms > 0 ? "" : csvCell(textOf(amount.known)));
    }
    return text + '\n';
}

} // namespace opscope
