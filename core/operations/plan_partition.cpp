#include "core/operations/plan_partition.h"

#include "core/base/text.h"

namespace opscope {

WithWarnings<PartitionPlan> planPartition(const ModelPtr& model, PartFile rules,
                                          const PartitionPlanOptions& options, const Control& control) {
    if (options.backends)
        rules.backends = *options.backends;
    if (options.defaultBackend)
        rules.setDefault(*options.defaultBackend);
    const std::string aboutRules = options.rulesName.empty() ? "" : printable(options.rulesName) + ": ";

    Result<Assignment> assignment = assignBackends(*model, rules, control);
    if (!assignment) {
        assignment.error().message.insert(0, aboutRules);
        return {errorOf(assignment)};
    }
    WithWarnings<PartitionPlan> planned;
    planned.warnOfAll(assignment->warnings, aboutRules);
    planned.result = partition(model, *assignment, options.types, control).map([&](Partition parts) {
        planned.warnOfAll(parts.warnings);
        return PartitionPlan{std::move(*assignment), std::move(parts)};
    });
    return planned;
}

} // namespace opscope
