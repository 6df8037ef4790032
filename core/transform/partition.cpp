#include "core/transform/partition.h"

#include "core/graph/nesting.h"
#include "core/transform/grouping.h"

#include <fmt/format.h>

#include <algorithm>

namespace opscope {
namespace {

/// The model's outputs that are inputs, weights or Constants. No node computes them, but a part has to give
/// them.
std::vector<ValueId> uncomputedOutputs(const Model& model) {
    std::vector<ValueId> values;
    for (const ValueId output : model.mainGraph().outputs) {
        if ((!model[output].producer || model[output].isConstant) && std::ranges::count(values, output) == 0)
            values.push_back(output);
    }
    return values;
}

std::vector<Crossing> crossingsOf(const std::vector<Part>& parts) {
    std::vector<Crossing> crossings;
    std::map<ValueId, std::size_t> placeOf;
    for (std::uint32_t part = 0; part < parts.size(); ++part) {
        for (const Port& input : parts[part].inputs) {
            if (const auto found = placeOf.find(input.value); found != placeOf.end())
                crossings[found->second].to.push_back(part);
        }
        for (const Port& output : parts[part].outputs) {
            placeOf[output.value] = crossings.size();
            crossings.push_back({output, part, {}});
        }
    }
    std::erase_if(crossings, [](const Crossing& crossing) { return crossing.to.empty(); });
    return crossings;
}

} // namespace

std::string Partition::fileName(std::size_t part) const {
    return fmt::format("{}.{:05}_{}.onnx", source->path.stem().string(), part + 1, parts[part].backend);
}

std::vector<std::string> Partition::untypedPorts() const {
    std::vector<std::string> names;
    std::set<std::string> seen;
    for (const Part& part : parts)
        std::ranges::copy_if(untypedValues(part.blueprint), std::back_inserter(names),
                             [&](const std::string& name) { return seen.insert(name).second; });
    return names;
}

Result<Partition> partition(const ModelPtr& model, const Assignment& assignment, const StatedTypes& types,
                            const Control& control) {
    if (assignment.backendOf.size() != model->mainGraph().nodes.size() ||
        assignment.defaultBackend >= assignment.backends.size() ||
        std::ranges::any_of(assignment.backendOf,
                            [&](auto place) { return place >= assignment.backends.size(); }))
        return failure("the assignment does not give each node of the main graph one of its backends");
    for (const std::string& backend : assignment.backends) {
        if (const Result<void> usable = checkBackendName(backend); !usable)
            return errorOf(usable);
    }
    if (const Result<void> sortable = requireNoCycle(*model); !sortable)
        return errorOf(sortable);
    std::vector<NodeGroup> groups = groupByBackend(*model, assignment);
    if (groups.empty())
        groups.push_back({assignment.defaultBackend, {}});

    Partition result{model};
    SubmodelMaker maker(model, types);
    maker.stateThroughoutMainGraph();
    for (NodeGroup& group : groups) {
        if (control.stopped())
            return cancelled();
        CutRequest request{.nodes = std::move(group.nodes),
                           .givesUnread = false,
                           .alsoGives = std::move(group.gives),
                           .withheld = std::move(group.withheld)};
        if (&group == &groups.back())
            std::ranges::copy(uncomputedOutputs(*model), std::back_inserter(request.alsoGives));
        Result<Submodel> submodel = maker.make(request);
        if (!submodel)
            return errorOf(submodel);
        result.parts.push_back({std::move(*submodel), assignment.backends[group.backend]});
    }
    const Result<std::vector<std::string>> warnings = maker.warnings();
    if (!warnings)
        return errorOf(warnings);
    result.warnings = *warnings;
    result.crossings = crossingsOf(result.parts);
    return result;
}

} // namespace opscope
