#include "core/base/text.h"
#include "core/edit/changes.h"
#include "core/onnx/stored_model.h"

#include <fmt/format.h>

namespace opscope {
namespace {

bool encloses(const Model& model, GraphId outer, GraphId inner) {
    while (inner != outer && model[inner].owner)
        inner = model[model[inner].owner].graph;
    return inner == outer;
}

std::string bearerOf(const Model& model, const Value& value) {
    if (value.producer)
        return "an output of " + model.mention(value.producer);
    const std::string what = value.isInitializer ? "a weight" : "an input";
    return model[value.graph].owner ? what + " in " + model.mention(model[value.graph].owner) : what;
}

Result<Edited> renameValues(const ModelPtr& model, std::span<const ValueId> values, const Rename& edit,
                            const Control& control) {
    Blueprint blueprint{model};
    for (const ValueId id : values) {
        const GraphId graph = (*model)[id].graph;
        const std::set<std::string> trained =
            graph == mainGraphId ? trainingNamesOf(*model) : std::set<std::string>();
        if (trained.contains(edit.from) || trained.contains(edit.to))
            return failure(fmt::format("the model's training info uses the name '{}'",
                                       printable(trained.contains(edit.to) ? edit.to : edit.from)));
        for (const Value& other : model->values) {
            if (other.name == edit.to && !other.outer &&
                (encloses(*model, graph, other.graph) || encloses(*model, other.graph, graph)))
                return failure(
                    fmt::format("the name '{}' is taken by {}", printable(edit.to), bearerOf(*model, other)));
        }
        blueprint.valueNames[id] = edit.to;
    }
    return realize(std::move(blueprint), "Renamed " + counted(values.size(), "value"), control);
}

Result<Edited> renameNode(const ModelPtr& model, NodeId id, const Rename& edit, const Control& control) {
    for (const NodeId other : (*model)[(*model)[id].graph].nodes) {
        if (other != id && (*model)[other].name == edit.to)
            return failure(
                fmt::format("the name '{}' is taken by {}", printable(edit.to), model->mention(other)));
    }
    return realize({.source = model, .nodeNames = {{id, edit.to}}}, "Renamed 1 node", control);
}

} // namespace

Result<Edited> make(const ModelPtr& model, const Rename& edit, const Control& control) {
    if (edit.to.empty() || edit.from.empty())
        return failure("a name cannot be empty");
    const std::vector<ValueId> values = edit.subject == Rename::Subject::Node
                                            ? std::vector<ValueId>()
                                            : valuesCalled(*model, edit.from, edit.graph);
    std::vector<NodeId> nodes;
    for (const Node& node : values.empty() && edit.subject != Rename::Subject::Value
                                ? std::span(model->nodes)
                                : std::span<const Node>()) {
        if ((!edit.graph || (*model)[node.graph].idPrefix == *edit.graph) &&
            (node.name == edit.from ||
             (edit.from.starts_with('#') && edit.from.substr(1) == model->idText(node.id))))
            nodes.push_back(node.id);
    }
    if (values.empty() && nodes.empty())
        return noSuchValue(
            *model, edit.from,
            std::array{"value or node", "value", "node"}.at(static_cast<std::size_t>(edit.subject)));
    if (nodes.size() > 1)
        return failure(printable(fmt::format("several nodes are called '{}'; give one's id, such as #{}",
                                             edit.from, model->idText(nodes.front()))));
    if (edit.from == edit.to)
        return unchanged(model, "It has that name already");
    return values.empty() ? renameNode(model, nodes.front(), edit, control)
                          : renameValues(model, values, edit, control);
}

} // namespace opscope
