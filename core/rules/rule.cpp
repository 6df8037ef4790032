#include "core/rules/rule.h"

#include <algorithm>
#include <ranges>

namespace opscope {
namespace {

using RuleTable = std::map<std::pair<std::string_view, std::string_view>, ShapeRule>;

RuleTable makeRuleTable() {
    RuleTable table;
    const auto add = [&](std::string_view domain, const std::vector<ShapeRule>& rules) {
        for (const ShapeRule& rule : rules) {
            for (const auto type : std::views::split(rule.types, ' '))
                table.emplace(std::pair(domain, std::string_view(type.begin(), type.end())), rule);
        }
    };
    for (const auto part : {elementwiseRules, reshapingRules, indexingRules, generatingRules, reducingRules,
                            windowRules, resizingRules, productRules, sequenceRules})
        add("", part());
    add(runtimeDomain, runtimeRules());
    add(runtimeDomain, runtimeAttentionRules());
    return table;
}

/// The sizes that a rule could not tell because they are counts read from a tensor.
void nameCountsFromData(Application& in) {
    const auto isShaped = [](const Fact* input) {
        return input == nullptr || (input->shape && std::ranges::all_of(*input->shape, &Size::known));
    };
    if (!in.unreadInput || !in.input(*in.unreadInput).isFromData || !in.whyUnknown.empty() ||
        !std::ranges::all_of(in.inputs, isShaped))
        return;
    for (std::size_t slot = 0; slot < in.outputs.size(); ++slot) {
        Fact& output = in.outputs[slot];
        for (std::size_t axis = 0; output.shape && output.container.empty() && axis < output.shape->size();
             ++axis) {
            if (!(*output.shape)[axis].known())
                (*output.shape)[axis] = in.decidedByData(slot, axis);
        }
    }
}

} // namespace

const ShapeRule* ruleFor(const Operator& op) {
    static const RuleTable table = makeRuleTable();
    const auto found = table.find({op.domain, op.type});
    return op.function || found == table.end() ? nullptr : &found->second;
}

void applyRule(const ShapeRule& rule, Application& in) {
    // Rules keep references to outputs while they ask for others.
    constexpr std::size_t mostFixedOutputs = 5;
    in.outputs.reserve(std::max(in.outputs.size(), mostFixedOutputs));
    for (std::size_t slot = 0; slot < in.outputs.size(); ++slot) {
        const ShapeRule::Yield& yield = rule.yields[std::min(slot, rule.yields.size() - 1)];
        if (const auto* fixed = std::get_if<ElementType>(&yield))
            in.outputs[slot].element = *fixed;
        else if (const auto like = static_cast<std::size_t>(std::get<int>(yield)); in.has(like))
            in.outputs[slot].element = in.input(like).element;
    }
    if (rule.needsRank && !in.input(0).shape) {
        in.unrankedInput = 0;
        return;
    }
    try {
        rule.infer(in);
    } catch (const Undecided&) {
        return;
    }
    nameCountsFromData(in);
}

} // namespace opscope
