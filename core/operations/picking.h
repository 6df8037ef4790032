#pragma once

#include "core/match/answer.h"

/// What a user's words pick out of a model or an answer.
namespace opscope {

struct PickedMatch {
    /// From 0, as Matches and PathIndex count.
    BigCount place;
    std::vector<NodeId> nodes;
};

/// A match, or a walk's path. `number` is decimal, of any length, and counts from 1. An error begins with
/// `argument`, which is what the user knows the number as.
Result<PickedMatch> pickMatch(const Answer& answer, const std::string& number, const std::string& argument,
                              const Control& control = {});

/// By name, or else by id, which may follow a "#". A name that several nodes have is an error.
Result<NodeId> nodeCalled(const Model& model, const std::string& name);

} // namespace opscope
