#include "core/report/info_report.h"

#include "core/base/text.h"
#include "core/graph/display.h"
#include "core/infer/inference.h"
#include "core/report/cost_report.h"
#include "core/report/json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace opscope {
namespace {

std::string valuesText(const Model& model, std::string_view heading, std::span<const ValueId> values) {
    std::string text = fmt::format("\n{}\n", heading);
    for (const ValueId id : values) {
        const std::string type = typeText(model[id].type);
        text += fmt::format("  {}  {}\n", printable(model[id].name), type.empty() ? "(type unknown)" : type);
    }
    return text;
}

/// An input's free axes have the names that the file gives them. What rests on an axis without one is
/// unknown.
ValueType boundaryType(const Model& model, const Value& value) {
    ValueType type = value.type;
    const auto declared = model.inference->declared.find(value.id);
    const bool isAsDeclared = value.isGraphInput && declared != model.inference->declared.end() &&
                              !model.inference->given.inputs.contains(value.name);
    for (std::size_t axis = 0; type.shape && axis < type.shape->size(); ++axis) {
        if (Dimension& dimension = (*type.shape)[axis]; dimension.size < 0)
            dimension = isAsDeclared ? (*declared->second.shape)[axis]
                                     : (dimension.isUnnamed ? Dimension() : dimension);
    }
    return type;
}

Json boundaryJson(const Model& model, std::span<const ValueId> ids) {
    Json values = Json::array();
    for (const ValueId id : ids) {
        const ValueType type = boundaryType(model, model[id]);
        values.push_back(
            {{"name", validUtf8(model[id].name)}, {"dtype", dtypeJson(type)}, {"shape", shapeJson(type)}});
    }
    return values;
}

} // namespace

std::string infoText(const Model& model, const Totals& totals, const std::string& summary) {
    std::vector<std::string> opsets;
    for (const auto& [domain, version] : model.opsets)
        opsets.push_back(fmt::format("{} {}", domain.empty() ? "ai.onnx" : printable(domain), version));
    std::string text = fmt::format("{}\n  IR version {}; opsets: {}\n", printable(model.path.string()),
                                   model.irVersion, fmt::join(opsets, ", "));
    if (!model.producer.empty())
        text += fmt::format("  written by {}\n", printable(model.producer));
    text += "  " + counted(model.mainGraph().nodes.size(), "node");
    if (model.nodes.size() > model.mainGraph().nodes.size())
        text += fmt::format(" in the main graph, {} with bodies and functions",
                            groupedDigits(model.nodes.size()));
    text += '\n';
    if (!summary.empty())
        text += "\nArchitecture\n  " + summary + '\n';
    text += valuesText(model, "Inputs", model.mainGraph().inputs);
    text += valuesText(model, "Outputs", model.mainGraph().outputs);
    text += "\nCosts\n" + totalsText(totals) + "\nOperators\n";
    for (const auto& [type, count] : typeCounts(model))
        text += fmt::format("  {:>6}  {}\n", count, printable(type));
    return text;
}

std::string infoJson(const Model& model, const Totals& totals, const std::string& summary) {
    Json opsets = Json::object();
    for (const auto& [domain, version] : model.opsets)
        opsets[domain.empty() ? "ai.onnx" : validUtf8(domain)] = version;
    Json counts = Json::object();
    for (const auto& [type, count] : typeCounts(model))
        counts[validUtf8(type)] = counts.value(validUtf8(type), std::size_t{0}) + count;
    Json warnings = Json::array();
    for (const ModelWarning& warning : model.warnings)
        warnings.push_back(validUtf8(warning.message));
    return Json{{"model", validUtf8(model.path.string())},
                {"producer", validUtf8(model.producer)},
                {"ir_version", model.irVersion},
                {"opsets", opsets},
                {"node_count", model.mainGraph().nodes.size()},
                {"total_node_count", model.nodes.size()},
                {"summary", summary},
                {"inputs", boundaryJson(model, model.mainGraph().inputs)},
                {"outputs", boundaryJson(model, model.mainGraph().outputs)},
                {"op_counts", counts},
                {"costs", totalsJson(totals)},
                {"warnings", warnings}}
        .dump();
}

} // namespace opscope
