#pragma once

#include "core/base/control.h"
#include "core/graph/model.h"
#include "core/match/reading.h"
#include "core/query/syntax.h"

namespace opscope {

/// A place that looks like a match of a rule, and that the rule leaves alone.
struct PassedOver {
    NodeId root;
    /// "a constant is near the rule's number, but not equal to it"
    std::string reason;
};

/// The places, in file order, that a search for the rule's pattern would find, but that fail the stricter
/// reading of a rule or one of its `require`s. With `only`, just that root is tried.
Result<std::vector<PassedOver>> lookAlikesOf(const AnalysesPtr& analyses, const FindQuery& rule,
                                             Strictness strictness, NodeId only = {},
                                             const Control& control = {});

/// A sentence for each reason: how many it holds for, and the first of them.
std::vector<std::string> passedOverNotices(const Model& model, std::span<const PassedOver> places);

/// For a constant that callers can override or that training changes.
constexpr const char* variableReason =
    "an initializer is also an input, or is trained, so its value may change";

} // namespace opscope
