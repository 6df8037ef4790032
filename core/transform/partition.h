#pragma once

#include "core/io/save_model.h"
#include "core/transform/assignment.h"
#include "core/transform/submodel.h"

namespace opscope {

struct Part : Submodel {
    std::string backend;
};

/// A tensor that one part computes and others read.
struct Crossing {
    Port tensor;
    /// Places in Partition::parts.
    std::uint32_t from = 0;
    std::vector<std::uint32_t> to;
};

struct Partition {
    ModelPtr source;
    /// In an order in which they can run.
    std::vector<Part> parts;
    std::vector<Crossing> crossings;
    std::vector<std::string> warnings;

    /// "STEM.00001_cpu.onnx"
    std::string fileName(std::size_t part) const;
    /// The inputs and outputs of parts that have no element type. While there are any, it cannot be saved.
    std::vector<std::string> untypedPorts() const;
};

/// Splits the main graph into parts of one backend each. They never depend on each other in a cycle, and no
/// two of one backend could be merged without making one.
Result<Partition> partition(const ModelPtr& model, const Assignment& assignment,
                            const StatedTypes& types = {}, const Control& control = {});

/// Writes the parts, STEM.conn.json and STEM.conn.ini, all or none. It makes `folder` if need be, and removes
/// the parts that an earlier STEM.conn.json there lists.
Result<Saved> savePartition(const Partition& partition, const std::filesystem::path& folder,
                            const SaveOptions& options = {}, const Control& control = {});

} // namespace opscope
