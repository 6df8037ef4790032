#pragma once

#include "core/match/walk.h"

namespace opscope {

/// How many nodes each predicate of a walk accepts on its own. A relay accepts a node if some step to it
/// passes.
struct Acceptance {
    std::size_t start = 0;
    std::size_t relay = 0;
    std::optional<std::size_t> end;
    std::optional<std::size_t> via;
};

Result<Acceptance> countAccepted(const Model& model, const WalkRules& rules, const Control& control = {});

/// For a walk without paths: a sentence that says which of its parts found nothing.
Result<std::string> whyEmpty(const Model& model, const WalkRules& rules, const Acceptance& accepted,
                             const Control& control = {});

} // namespace opscope
