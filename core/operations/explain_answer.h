#pragma once

#include "core/explain/explain.h"
#include "core/operations/query_source.h"
#include "core/operations/with_warnings.h"

namespace opscope {

struct ExplainAnswerOptions {
    /// The node to ask "why not this one?" about, by id or as nodeCalled() takes it. By default there is
    /// none.
    std::variant<NodeId, std::string> node;
    std::size_t most = ExplainOptions().most;
};

/// The near misses of `query`, whose answer is `answer`. It warns if the search for them was cut short.
WithWarnings<Explanation> explainAnswer(const Answer& answer, const GivenQuery& query,
                                        const ExplainAnswerOptions& options = {},
                                        const Control& control = {});

} // namespace opscope
