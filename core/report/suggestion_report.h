#pragma once

#include "core/suggest/proposals.h"
#include "core/suggest/walk_choices.h"

/// Queries that Opscope has written, as text or as one line of JSON. Each ends in a line break.
namespace opscope {

std::string walkChoicesReport(std::span<const WalkChoice> choices, bool asJson);
std::string relaysReport(std::span<const RelaySuggestion> suggestions, bool asJson);
std::string proposalsReport(const Model& model, const Proposals& proposals, bool asJson);
/// `key` is what JSON calls the text.
std::string writtenReport(const std::string& key, const std::string& text, bool asJson);

} // namespace opscope
