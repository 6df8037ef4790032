#include "core/transform/extract.h"

namespace opscope {

Result<Extraction> extract(const ModelPtr& model, std::span<const NodeId> nodes,
                           const ExtractOptions& options) {
    if (nodes.empty())
        return failure("there are no nodes to extract");
    PieceMaker maker(model, options.types);
    Result<Piece> piece = maker.make({.nodes = {nodes.begin(), nodes.end()},
                                      .fillsGaps = options.fillsGaps,
                                      .backToInputs = options.backToInputs});
    if (!piece)
        return errorOf(piece);
    if (piece->outputs.empty())
        return failure("these nodes have no outputs, so they make no model");
    return maker.warnings().map(
        [&](const std::vector<std::string>& warnings) { return Extraction{std::move(*piece), warnings}; });
}

} // namespace opscope
