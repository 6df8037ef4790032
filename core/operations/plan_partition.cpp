#include "core/operations/plan_partition.h"

#include "core/base/text.h"
#include "core/operations/edit_model.h"

namespace opscope {
namespace {

/// The parts get the sizes that the model was given, so those are fixed first.
Result<Correspondence> foldedAtItsSizes(const ModelPtr& model, const Control& control) {
    const std::array<Edit, 2> edits{sizesGivenTo(*model), FoldShapes()};
    return editModel({model}, edits, {}, control).result.map([](const EditedModel& edited) {
        return edited.correspondence();
    });
}

/// The rules speak of the model before it is folded.
Assignment carriedOver(Assignment assignment, const Correspondence& folding) {
    const Model& after = *folding.after();
    std::vector<std::uint32_t> backendOf(after.mainGraph().nodes.size(), assignment.defaultBackend);
    for (const NodeId id : folding.before()->mainGraph().nodes) {
        if (const NodeId later = folding.successorOf(id))
            backendOf[after[later].position] = assignment.backendOf[(*folding.before())[id].position];
    }
    assignment.backendOf = std::move(backendOf);
    return assignment;
}

} // namespace

WithWarnings<PartitionPlan> planPartition(const ModelPtr& model, PartFile rules,
                                          const PartitionPlanOptions& options, const Control& control) {
    if (options.backends)
        rules.backends = *options.backends;
    if (options.defaultBackend)
        rules.setDefault(*options.defaultBackend);
    rules.shapes = options.shapes.value_or(rules.shapes);
    const std::string aboutRules = options.rulesName.empty() ? "" : printable(options.rulesName) + ": ";

    Result<Assignment> assignment = assignBackends(*model, rules, control);
    if (!assignment) {
        assignment.error().message.insert(0, aboutRules);
        return {errorOf(assignment)};
    }
    WithWarnings<PartitionPlan> planned;
    planned.warnOfAll(assignment->warnings, aboutRules);
    std::optional<Correspondence> folded;
    if (rules.shapes == PartFile::Shapes::Folded) {
        Result<Correspondence> folding = foldedAtItsSizes(model, control);
        if (!folding)
            return {errorOf(folding), planned.warnings};
        folded = std::move(*folding);
    }
    planned.result =
        partition(folded ? folded->after() : model, folded ? carriedOver(*assignment, *folded) : *assignment,
                  options.types, control)
            .map([&](Partition parts) {
                planned.warnOfAll(parts.warnings);
                return PartitionPlan{std::move(*assignment), std::move(parts), std::move(folded)};
            });
    return planned;
}

} // namespace opscope
