#include "core/operations/plan_extraction.h"

namespace opscope {

bool isOpenPort(const Port& port) {
    return port.type.dtype().empty() || (!port.type.shape && port.type.container.empty());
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
