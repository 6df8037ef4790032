#include "core/operations/plan_extraction.h"

#include "core/edit/aiming.h"

namespace opscope {

bool isOpenPort(const Port& port) {
    return port.type.dtype().empty() || (!port.type.shape && port.type.container.empty());
}

Result<std::vector<NodeId>> cutAtWire(const Model& model, const std::string& wire, SideOfCut side,
                                      ExtractOptions& cut) {
    const Result<ValueId> value = valueCalled(model, wire);
    Result<std::vector<NodeId>> nodes = value ? nodesBeside(model, *value, side) : errorOf(value);
    if (nodes)
        cut.droppedOutputs.merge(strayOutputs(model, *nodes, *value, side));
    return nodes;
}

std::optional<std::string> firstNotDropped(const Extraction& cut, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        if (std::ranges::count(cut.droppedOutputs, name, &Port::name) == 0)
            return name;
    }
    return std::nullopt;
}

Result<ExtractionPlan> planExtraction(const ModelPtr& model, std::span<const NodeId> nodes,
                                      const ExtractionPlanOptions& options, const Control& control) {
    ExtractOptions cut = options.cut;
    Result<Extraction> submodel = extract(model, nodes, cut);
    if (!submodel)
        return errorOf(submodel);
    ExtractionPlan plan;
    for (const std::vector<Port>* ports : {&submodel->inputs, &submodel->outputs}) {
        for (const Port& port : *ports) {
            if (isOpenPort(port) && plan.openPorts.insert(port.ownName).second &&
                options.typesIfOpen.contains(port.ownName))
                cut.types.insert(*options.typesIfOpen.find(port.ownName));
        }
    }
    if (control.stopped())
        return cancelled();
    if (cut.types.size() > options.cut.types.size())
        submodel = extract(model, nodes, cut);
    if (!submodel)
        return errorOf(submodel);
    plan.submodel = std::move(*submodel);
    if (!options.measures)
        return plan;
    return footprintOf(plan.submodel.blueprint).map([&](Footprint footprint) {
        plan.footprint = std::move(footprint);
        return std::move(plan);
    });
}

} // namespace opscope
