#pragma once

#include "core/graph/model.h"

namespace opscope {

/// Tells nodes apart by structure alone, whatever their names and their order in the file.
class Lineage {
public:
    explicit Lineage(const Model& model);

    /// A hash of the node and all that it is computed from.
    std::uint64_t upstream(NodeId node) const { return upstream_[node.index]; }
    /// A hash of the node and all that is computed from it.
    std::uint64_t downstream(NodeId node) const { return downstream_[node.index]; }
    /// A hash of the sizes of the weights that nodes read. It changes when a layer comes or goes, and stays
    /// when an exporter spells the same layers with other operators.
    std::uint64_t weights() const { return weights_; }

private:
    /// By node index.
    std::vector<std::uint64_t> upstream_;
    std::vector<std::uint64_t> downstream_;
    std::uint64_t weights_ = 0;
};

} // namespace opscope
