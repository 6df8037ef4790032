#include "core/report/shape_report.h"

#include "core/base/text.h"
#include "core/graph/display.h"
#include "core/infer/inference.h"
#include "core/report/json.h"

#include <algorithm>
#include <fmt/format.h>

namespace opscope {
namespace {

Json idOrNull(const Model& model, NodeId node) {
    return node ? Json(validUtf8(model.idText(node))) : Json();
}

std::string sizeOfOrigin(const Model& model, const SizeOrigin& origin) {
    const std::optional<Shape>& shape = model[origin.value].type.shape;
    return shape ? dimensionText((*shape)[origin.axis]) : "?";
}

} // namespace

std::string shapesText(const Model& model) {
    constexpr std::size_t widestColumn = 56;
    std::vector<std::pair<std::string, std::string>> rows;
    std::size_t width = 0;
    const auto add = [&](ValueId id) {
        const std::string type = typeText(model[id].type);
        rows.emplace_back(printable(model[id].name), type.empty() ? "(type unknown)" : type);
        width = std::max(width, std::min(rows.back().first.size(), widestColumn));
    };
    std::ranges::for_each(model.mainGraph().inputs, add);
    for (const NodeId node : model.mainGraph().sorted) {
        for (const ValueId output : model[node].outputs) {
            if (output && !model[output].isConstant)
                add(output);
        }
    }
    std::string text;
    for (const auto& [name, type] : rows)
        text += fmt::format("{:{}}  {}\n", name, width, type);
    const Inference& inference = *model.inference;
    text += inference.symbols.empty() ? "" : "\nSymbols\n";
    for (const Symbol& symbol : inference.symbols)
        text += fmt::format("  {} is axis {} of '{}'\n", symbol.name, symbol.axis,
                            printable(model[symbol.value].name));
    text += inference.assumptions.empty() ? "" : "\nAssumptions\n";
    for (const std::string& assumption : inference.assumptions)
        text += "  " + assumption + '\n';
    return text;
}

std::string shapesJson(const Model& model) {
    Json values = Json::array();
    for (const Value& value : model.values) {
        if (value.graph == mainGraphId)
            values.push_back({{"name", validUtf8(value.name)},
                              {"node", idOrNull(model, value.producer)},
                              {"dtype", dtypeJson(value.type)},
                              {"shape", shapeJson(value.type)}});
    }
    // An ordered object would look through all its keys for each new one.
    std::map<std::string, Json> symbols;
    for (const Symbol& symbol : model.inference->symbols)
        symbols[symbol.name] = {{"value", validUtf8(model[symbol.value].name)}, {"axis", symbol.axis}};
    return Json{{"model", validUtf8(model.path.string())},
                {"values", std::move(values)},
                {"symbols", symbols},
                {"assumptions", model.inference->assumptions},
                {"complete", model.inferenceCutShort.empty()}}
        .dump();
}

std::string subjectOf(const Model& model, const SizeOrigin::Step& step) {
    if (step.node)
        return model.mention(step.node);
    const Value& value = model[step.value];
    return fmt::format("the {} '{}'", value.tensor ? "constant" : (value.isGraphInput ? "input" : "value"),
                       printable(value.name));
}

std::string originsText(const Model& model, std::span<const SizeOrigin> origins) {
    std::string text;
    for (const SizeOrigin& origin : origins) {
        const Value& value = model[origin.value];
        text += value.type.shape ? fmt::format("Axis {} of '{}' is {}\n", origin.axis, printable(value.name),
                                               origin.isKnown ? sizeOfOrigin(model, origin) : "unknown")
                                 : fmt::format("The rank of '{}' is unknown\n", printable(value.name));
        for (const SizeOrigin::Step& step : origin.steps)
            text += fmt::format("  {}{} {}\n", origin.isKnown ? step.size + ": " : "", subjectOf(model, step),
                                printable(step.remark));
    }
    return text;
}

std::string originsJson(const Model& model, std::span<const SizeOrigin> origins) {
    Json list = Json::array();
    for (const SizeOrigin& origin : origins) {
        Json steps = Json::array();
        for (const SizeOrigin::Step& step : origin.steps)
            steps.push_back({{"node", idOrNull(model, step.node)},
                             {"value", validUtf8(model[step.value].name)},
                             {"size", origin.isKnown ? Json(step.size) : Json()},
                             {"remark", validUtf8(step.remark)}});
        Json nodes = Json::array();
        for (const NodeId node : origin.nodes)
            nodes.push_back(idOrNull(model, node));
        list.push_back({{"value", validUtf8(model[origin.value].name)},
                        {"axis", origin.axis},
                        {"steps", steps},
                        {"nodes", nodes}});
    }
    return Json{{"model", validUtf8(model.path.string())}, {"origins", list}}.dump();
}

} // namespace opscope
