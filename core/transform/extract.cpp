#include "core/transform/extract.h"

namespace opscope {

Result<Extraction> extract(const ModelPtr& model, std::span<const NodeId> nodes,
                           const ExtractOptions& options) {
    if (nodes.empty())
        return failure("there are no nodes to extract");
    SubmodelMaker maker(model, options.types);
    Result<Submodel> submodel = maker.make({.nodes = {nodes.begin(), nodes.end()},
                                            .fillsGaps = options.fillsGaps,
                                            .backToInputs = options.backToInputs});
    if (!submodel)
        return errorOf(submodel);
    if (submodel->outputs.empty())
        return failure("these nodes have no outputs, so they make no model");
    return maker.warnings().map(
        [&](const std::vector<std::string>& warnings) { return Extraction{std::move(*submodel), warnings}; });
}

} // namespace opscope
