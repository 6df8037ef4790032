#pragma once

#include "core/rules/application.h"

namespace opscope {

/// How the outputs of one operator follow from its inputs.
struct ShapeRule {
    /// An element type, or the slot of the input that has it.
    using Yield = std::variant<int, ElementType>;

    /// Several, with spaces between them.
    std::string_view types;
    void (*infer)(Application& in);
    /// For each output; the last holds for all further ones. `infer` may set others.
    std::vector<Yield> yields{0};
    /// Whether `infer` has nothing to say while the rank of the first input is unknown.
    bool needsRank = true;
};

/// The newest of ONNX's opsets that the rules were written for.
constexpr std::int64_t newestRuledOpset = 27;
constexpr std::string_view runtimeDomain = "com.microsoft";

/// Null for a local function, ONNX's own operators with bodies, and one that is left to ONNX's inference.
const ShapeRule* ruleFor(const Operator& op);

/// Sets the facts about the outputs. It throws Misfit, and nothing else.
void applyRule(const ShapeRule& rule, Application& in);

/// The parts of the table, each in a file of its own. The last two are for the domain of ONNX Runtime.
std::vector<ShapeRule> elementwiseRules();
std::vector<ShapeRule> reshapingRules();
std::vector<ShapeRule> indexingRules();
std::vector<ShapeRule> generatingRules();
std::vector<ShapeRule> reducingRules();
std::vector<ShapeRule> windowRules();
std::vector<ShapeRule> resizingRules();
std::vector<ShapeRule> productRules();
std::vector<ShapeRule> sequenceRules();
std::vector<ShapeRule> runtimeRules();
std::vector<ShapeRule> runtimeAttentionRules();

} // namespace opscope
