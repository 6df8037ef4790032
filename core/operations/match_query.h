#pragma once

#include "core/match/acceptance.h"
#include "core/match/answer.h"
#include "core/match/path_index.h"
#include "core/operations/with_warnings.h"

namespace opscope {

/// An answer, and for a walk the details that were asked for. Each pointer keeps alive what it points into.
struct Matched {
    std::shared_ptr<const Answer> answer;
    std::optional<Acceptance> acceptance;
    /// For a walk without paths, a sentence that says which of its parts found nothing.
    std::string whyEmpty;
    std::shared_ptr<const PathIndex> pathIndex;
    std::vector<Path> firstPaths;
};

/// All but the last matter only to a walk.
struct MatchOptions {
    bool countsAccepted = false;
    bool explainsEmpty = false;
    /// If set, the paths are counted, and at most so many are listed.
    std::optional<std::size_t> paths;
    /// Called on the working thread with what there is so far: after the answer, after the acceptance and
    /// after the paths. Counting paths can take far longer than finding their nodes.
    std::function<void(const Matched& soFar)> onStage;
};

/// The warnings are about operator types that neither ONNX nor the model has.
WithWarnings<Matched> matchQuery(const AnalysesPtr& analyses, const Query& query,
                                 const MatchOptions& options = {}, const Control& control = {});

} // namespace opscope
