#pragma once

#include "core/edit/edit.h"
#include "core/operations/query_source.h"
#include "core/operations/with_warnings.h"

namespace opscope {

/// A model with the edits that have been made to it. It is not written yet: saveModel() takes model().
struct EditedModel {
    const ModelPtr& model() const { return steps.empty() ? source : steps.back()->model(); }
    /// From the model before the step at `first`.
    Correspondence correspondence(std::size_t first = 0) const;
    std::vector<Edit> edits() const;

    ModelPtr source;
    std::vector<std::shared_ptr<const Edited>> steps;
};

struct EditOptions {
    /// Whether the edits go on past one whose query finds nothing.
    bool passesOverIdle = false;
    /// Whether an error or a warning names its step even if there is only one.
    bool namesSteps = false;
};

struct EditOutcome : WithWarnings<EditedModel> {
    /// The error is that a query has found nothing.
    bool foundNothing = false;
    /// The error is of a rule that needs this newer opset.
    std::optional<std::int64_t> neededOpset;
};

/// Adds the edits in their order, all or none. Of several, an error and each warning name the step.
EditOutcome editModel(EditedModel soFar, std::span<const Edit> edits, const EditOptions& options = {},
                      const Control& control = {});

/// The rule that `source` gives, unless it is none.
Result<ApplyRule> resolveRule(const QuerySource& source);

/// The text of a query that finds just `nodes`: `preferred` if that does so in the model as it is stored.
std::string queryAimedAt(const ModelPtr& model, std::vector<NodeId> nodes, const std::string& preferred = {},
                         const Control& control = {});

} // namespace opscope
