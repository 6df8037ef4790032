#pragma once

#include "core/edit/correspondence.h"
#include "core/operations/with_warnings.h"
#include "core/transform/partition.h"

namespace opscope {

struct PartitionPlanOptions {
    /// In place of those that the rules name.
    std::optional<std::vector<std::string>> backends;
    std::optional<std::string> defaultBackend;
    std::optional<PartFile::Shapes> shapes;
    StatedTypes types;
    /// If set, it begins each error and warning that is about the rules: the path of their file, say.
    std::string rulesName;
};

/// A partition that is not written yet: savePartition() takes `partition`.
struct PartitionPlan {
    Assignment assignment;
    Partition partition;
    /// If the shape arithmetic is folded first: from the model to the partition's source.
    std::optional<Correspondence> folded;
};

/// The warnings are those of the assignment, and then those of the partition.
WithWarnings<PartitionPlan> planPartition(const ModelPtr& model, PartFile rules,
                                          const PartitionPlanOptions& options = {},
                                          const Control& control = {});

} // namespace opscope
