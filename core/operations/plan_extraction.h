#pragma once

#include "core/transform/extract.h"

#include <set>

namespace opscope {

struct ExtractionPlanOptions {
    ExtractOptions cut;
    /// Unlike `cut.types`, each of these is used only for a port that is open without it, and is otherwise
    /// ignored. So they can be kept while the user tries other nodes.
    StatedTypes typesIfOpen;
    /// Whether to work out the footprint, which takes assembling the model.
    bool measures = false;
};

/// An extraction that is not written yet: saveModel() takes `submodel.blueprint`.
struct ExtractionPlan {
    /// With its warnings.
    Extraction submodel;
    /// The names of the ports that are open without `typesIfOpen`.
    std::set<std::string> openPorts;
    std::optional<Footprint> footprint;
};

/// Whether its element type or its rank is unknown. The user has to state the one, and may state the other.
bool isOpenPort(const Port& port);

/// The nodes on one side of the value of that name. It adds to `cut` the outputs that only the other side
/// reads.
Result<std::vector<NodeId>> cutAtWire(const Model& model, const std::string& wire, SideOfCut side,
                                      ExtractOptions& cut);

/// The first of `names` that is not among the outputs that `cut` has dropped.
std::optional<std::string> firstNotDropped(const Extraction& cut, const std::vector<std::string>& names);

Result<ExtractionPlan> planExtraction(const ModelPtr& model, std::span<const NodeId> nodes,
                                      const ExtractionPlanOptions& options = {}, const Control& control = {});

} // namespace opscope
