#pragma once

#include "core/base/control.h"
#include "core/graph/model.h"

namespace opscope {

/// A file from which another process loads the same model, with the same ids, however faulty it is.
struct HandedOver {
    std::filesystem::path file;
    /// False if its large weights are absent from that file.
    bool hasWeights = true;
};

/// The model's own file, if it has one that has not changed since. Otherwise it is written into `folder`, and
/// without its large weights if it takes more than `mostBytes`.
Result<HandedOver> handOver(const Model& model, const std::filesystem::path& folder, std::uint64_t mostBytes,
                            const Control& control = {});

} // namespace opscope
