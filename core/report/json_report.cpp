#include "core/report/json_report.h"

#include "core/base/text.h"
#include "core/graph/display.h"

#include <nlohmann/json.hpp>

namespace opscope {
namespace {

using Json = nlohmann::ordered_json;

Json shapeOf(const ValueType& type) {
    if (!type.shape)
        return nullptr;
    Json shape = Json::array();
    for (const Dimension& dimension : *type.shape) {
        if (dimension.size >= 0)
            shape.push_back(dimension.size);
        else
            shape.push_back(dimension.known() ? Json(validUtf8(dimension.symbol)) : Json());
    }
    return shape;
}

Json valuesOf(const Model& model, std::span<const ValueId> ids) {
    Json values = Json::array();
    for (const ValueId id : ids) {
        const ValueType& type = model[id].type;
        values.push_back({{"name", validUtf8(model[id].name)},
                          {"dtype", type.dtype().empty() ? Json() : Json(type.dtype())},
                          {"shape", shapeOf(type)}});
    }
    return values;
}

Json nodesOf(const Model& model, std::span<const NodeId> ids) {
    Json nodes = Json::array();
    for (const NodeId id : ids)
        nodes.push_back({{"id", validUtf8(model.idText(id))},
                         {"name", validUtf8(model[id].name)},
                         {"type", validUtf8(model[id].type())}});
    return nodes;
}

} // namespace

std::string infoJson(const Model& model) {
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
                {"inputs", valuesOf(model, model.mainGraph().inputs)},
                {"outputs", valuesOf(model, model.mainGraph().outputs)},
                {"op_counts", counts},
                {"warnings", warnings}}
        .dump();
}

std::string walkJson(const Walk& walk, std::string_view query, const BigCount& pathCount,
                     std::span<const Path> paths) {
    const Model& model = walk.model();
    Json report{{"model", validUtf8(model.path.string())},
                {"query", validUtf8(query)},
                {"complete", true},
                {"nodes", nodesOf(model, walk.opset())},
                {"path_count", pathCount.digits()},
                {"paths", Json::array()}};
    for (const Path& path : paths) {
        Json& ids = report["paths"].emplace_back(Json::array());
        for (const NodeId id : path)
            ids.push_back(validUtf8(model.idText(id)));
    }
    return report.dump();
}

std::string nodesJson(const Model& model, std::span<const NodeId> nodes) {
    return nodesOf(model, nodes).dump();
}

std::string jsonString(std::string_view bytes) {
    return Json(validUtf8(bytes)).dump();
}

} // namespace opscope
