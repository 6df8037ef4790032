#include "core/transform/passed_over.h"

#include "core/base/text.h"
#include "core/match/find.h"

#include <fmt/format.h>

#include <algorithm>

namespace opscope {

namespace {

/// The rule with only some of its demands.
struct Stage {
    FindQuery rule;
    Strictness strictness;
    /// Why what passed the stage before fails this one.
    std::string reason;
};

void addCondition(FindQuery& rule, const Expr& condition) {
    if (!rule.where)
        rule.where = Expr{.kind = Expr::Kind::And};
    rule.where->operands.push_back(condition);
}

/// From the reading of a search to that of the whole rule, one demand at a time.
std::vector<Stage> stagesOf(const FindQuery& rule, Strictness strictness) {
    const std::span<const Expr> conditions = rule.where ? conjunctsOf(*rule.where) : std::span<const Expr>();
    Stage stage{rule, {}, {}};
    stage.rule.where.reset();
    for (const Expr& condition : conditions) {
        if (reasonOf(condition) == nullptr)
            addCondition(stage.rule, condition);
    }
    std::vector<Stage> stages{stage};
    stage.rule.greedy = false;
    const auto demand = [&](Strictness stricter, std::string reason) {
        stage.strictness = stricter;
        stage.reason = std::move(reason);
        stages.push_back(stage);
    };
    demand({.types = true},
           "an operator has the name of one of ONNX's, but is a local function or a custom operator");
    demand({.types = true, .variables = true, .inputsAreFrozen = strictness.inputsAreFrozen}, variableReason);
    demand(strictness, "a constant is near the rule's number, but not equal to it");
    for (const Expr& condition : conditions) {
        if (const std::string* reason = reasonOf(condition)) {
            addCondition(stage.rule, condition);
            demand(strictness, printable(*reason));
        }
    }
    return stages;
}

Result<std::vector<NodeId>> rootsAt(const AnalysesPtr& analyses, const Stage& stage,
                                    std::optional<std::vector<NodeId>> tried, const Control& control) {
    return findMatches(*analyses->model(), stage.rule,
                       {.roots = std::move(tried), .strictness = stage.strictness, .analyses = analyses},
                       control)
        .map([](const Matches& matches) {
            std::vector<NodeId> roots;
            std::ranges::transform(matches.list, std::back_inserter(roots), &Match::root);
            return roots;
        });
}

std::vector<NodeId> without(const std::vector<NodeId>& all, const std::vector<NodeId>& some) {
    std::vector<NodeId> rest;
    std::ranges::set_difference(all, some, std::back_inserter(rest));
    return rest;
}

} // namespace

Result<std::vector<PassedOver>> lookAlikesOf(const AnalysesPtr& analyses, const FindQuery& rule,
                                             Strictness strictness, NodeId only, const Control& control) {
    const std::vector<Stage> stages = stagesOf(rule, strictness);
    const auto alike =
        rootsAt(analyses, stages.front(), only ? std::optional(std::vector{only}) : std::nullopt, control);
    const auto matched = alike && !alike->empty() ? rootsAt(analyses, stages.back(), *alike, control) : alike;
    if (!matched)
        return errorOf(matched);
    std::vector<NodeId> unexplained = without(*alike, *matched);
    std::vector<PassedOver> places;
    for (auto stage = stages.begin() + 1; stage != stages.end() && !unexplained.empty(); ++stage) {
        const auto passing = rootsAt(analyses, *stage, unexplained, control);
        if (!passing)
            return errorOf(passing);
        for (const NodeId root : without(unexplained, *passing))
            places.push_back({root, stage->reason});
        unexplained = *passing;
    }
    std::ranges::sort(places, {}, &PassedOver::root);
    return places;
}

std::vector<std::string> passedOverNotices(const Model& model, std::span<const PassedOver> places) {
    std::vector<std::string> notices;
    std::set<std::string_view> told;
    for (const PassedOver& place : places) {
        if (!told.insert(place.reason).second)
            continue;
        const auto count =
            static_cast<std::size_t>(std::ranges::count(places, place.reason, &PassedOver::reason));
        const std::string where =
            place.root ? fmt::format(", {}at {}", count > 1 ? "the first " : "", model.mention(place.root))
                       : "";
        notices.push_back(fmt::format("passed over {} {}{}: {}", groupedDigits(count),
                                      count > 1 ? "matches" : "match", where, place.reason));
    }
    return notices;
}

} // namespace opscope
