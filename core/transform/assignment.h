#pragma once

#include "core/base/control.h"
#include "core/graph/model.h"
#include "core/transform/part_file.h"

namespace opscope {

/// A backend for each node of the main graph.
struct Assignment {
    std::vector<std::string> backends;
    /// By a node's position: a place in `backends`.
    std::vector<std::uint32_t> backendOf;
    std::uint32_t defaultBackend = 0;
    /// By rule: how many nodes it decides. Constants go with their readers, and do not count.
    std::vector<std::size_t> decided;
    std::vector<std::string> warnings;
    /// Shape arithmetic then goes into each part that reads it, whatever `backendOf` says.
    bool keepsShapesWithReaders = false;
};

Result<Assignment> assignBackends(const Model& model, const PartFile& file, const Control& control = {});

/// A query on one line that matches just these nodes, by their names where those tell them apart.
std::string queryForNodes(const Model& model, std::span<const NodeId> nodes);

} // namespace opscope
