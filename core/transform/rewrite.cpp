#include "core/transform/rewrite.h"

#include "core/base/text.h"
#include "core/graph/nesting.h"
#include "core/infer/inference.h"
#include "core/io/derive_model.h"
#include "core/match/answer.h"
#include "core/match/axis_facts.h"
#include "core/match/find.h"
#include "core/transform/fingerprint.h"
#include "core/transform/target_builder.h"

#include <fmt/format.h>

#include <algorithm>

namespace opscope {
namespace {

Result<void> checkTarget(const Target& target) {
    if (target.kind == Target::Kind::Tensor || target.kind == Target::Kind::Parameter)
        return checkArguments(target);
    for (const Target& operand : target.operands) {
        if (Result<void> checked = checkTarget(operand); !checked)
            return checked;
    }
    return {};
}

std::int64_t opsetFor(const Target& target) {
    const auto standard = target.kind == Target::Kind::Operator
                              ? findStandardOperator(target.type.domain, target.type.type)
                              : std::nullopt;
    std::int64_t opset = standard && standard->domain.empty() ? standard->since : 0;
    for (const Target& operand : target.operands)
        opset = std::max(opset, opsetFor(operand));
    return opset;
}

bool calls(const Target& target, const Graph& function) {
    return (target.kind == Target::Kind::Operator && target.type.type == function.name &&
            !findStandardOperator(target.type.domain, target.type.type)) ||
           std::ranges::any_of(target.operands,
                               [&](const Target& operand) { return calls(operand, function); });
}

/// One pass: all matches that do not stand in each other's way.
class Pass {
public:
    Pass(const ModelPtr& model, const FindQuery& rule, Strictness strictness, RuleMemory& memory,
         const Control& control)
        : analyses_(Analyses::of(model)),
          model_(*model),
          rule_(rule),
          strictness_(strictness),
          memory_(memory),
          control_(control),
          isRoot_(model->nodes.size()),
          isMatched_(model->nodes.size()) {
        forEachPattern({rule}, [&](const Pattern& piece) {
            hasNumbers_ = hasNumbers_ || piece.kind == Pattern::Kind::Number;
        });
    }

    Result<Reconnected> run(NodeId only) {
        FindOptions options{.strictness = strictness_, .analyses = analyses_};
        if (only)
            options.roots = {only};
        const Result<Matches> matches = findMatches(model_, rule_, options, control_);
        if (!matches)
            return errorOf(matches);
        if (!matches->complete)
            memory_.warnings.insert(incompleteNotice(matches->reachedLimit, matches->gaps));
        if (matches->list.empty())
            return Reconnected();

        FreshNames names = namesBeside(model_);
        for (const auto& entry : memory_.sharedWeights)
            names.reserve(entry.second.name);
        TargetBuilder builder(analyses_, matches->labels, strictness_, names, memory_);
        std::vector<Replacement> replacements;
        for (const Match& match : matches->list) {
            if (control_.stopped())
                return cancelled();
            if (!mayApply(match))
                continue;
            if (builder.readsVariable(*rule_.replacement, match)) {
                passedOver_.push_back({match.root, variableReason});
                continue;
            }
            Result<Replacement> made = builder.build(*rule_.replacement, match, matchedValue(match));
            if (!made)
                return failure(fmt::format("cannot rewrite the match at {}: {}", model_.mention(match.root),
                                           made.error().message));
            if (isPointless(*made))
                continue;
            if (!made->keepsRank && numberMayAddAxes(match)) {
                passedOver_.push_back(
                    {match.root, "a constant that the rule takes for a number may add axes to the result"});
                continue;
            }
            replacements.push_back(std::move(*made));
            isRoot_[match.root.index] = isMatched_[match.root.index] = true;
            for (const NodeId id : match.nodes)
                isMatched_[id.index] = true;
        }
        Reconnected result =
            reconnect(analyses_->model(), std::move(replacements), names, strictness_.inputsAreFrozen);
        left_ = matches->list.size() - result.applied - passedOver_.size();
        return result;
    }

    /// How many matches were neither replaced nor passed over.
    std::size_t left() const { return left_; }

    Result<std::vector<PassedOver>> passedOver(NodeId only) const {
        return lookAlikesOf(analyses_, rule_, strictness_, only, control_)
            .map([&](std::vector<PassedOver> places) {
                places.insert(places.end(), passedOver_.begin(), passedOver_.end());
                std::ranges::sort(places, {}, &PassedOver::root);
                return places;
            });
    }

private:
    bool mayApply(const Match& match) const {
        if (isMatched_[match.root.index] ||
            std::ranges::any_of(match.nodes, [&](NodeId id) { return isRoot_[id.index]; }))
            return false;
        // Where the replacement calls the very function that holds the match, it would call itself.
        const Graph& outermost = model_[outermostGraph(model_, model_[match.root].graph)];
        return !outermost.isFunction || !calls(*rule_.replacement, outermost);
    }

    /// A number also matches a constant of shape [1, 1, 1], which widens what it is broadcast with.
    bool numberMayAddAxes(const Match& match) const {
        const auto widens = [&](const Node& node, ValueId input) {
            const Tensor* tensor = input ? model_[input].tensor.get() : nullptr;
            const auto isAsWide = [&](ValueId other) {
                return other && other != input && broadcastsTo(model_, input, other) == Truth::True;
            };
            return tensor != nullptr && !tensor->shape.empty() && tensor->elementCount() == 1 &&
                   std::ranges::count(match.bindings, input) == 0 &&
                   std::ranges::none_of(node.inputs, isAsWide);
        };
        return hasNumbers_ && std::ranges::any_of(match.nodes, [&](NodeId id) {
                   const Node& node = model_[id];
                   return broadcastsItsInputs(node) && std::ranges::any_of(node.inputs, [&](ValueId input) {
                              return widens(node, input);
                          });
               });
    }

    /// Which of the root's outputs the pattern lies over.
    ValueId matchedValue(const Match& match) const {
        const std::vector<ValueId>& outputs = model_[match.root].outputs;
        if (outputs.size() == 1)
            return outputs.front();
        FindQuery labelled = rule_;
        labelled.pattern = {.kind = Pattern::Kind::Either, .label = "the root", .operands = {rule_.pattern}};
        const Result<Matches> again =
            findMatches(model_, labelled,
                        {.roots = std::vector{match.root}, .strictness = strictness_, .analyses = analyses_});
        return again.value().bound(again->list.at(0), labelled.pattern.label);
    }

    /// A root that stays for its other outputs would be replaced again and again.
    bool isPointless(const Replacement& replacement) const {
        const auto isNeeded = [&](ValueId value) {
            return value && (model_[value].isPinned() || !model_.uses[value.index].empty());
        };
        return std::ranges::none_of(replacement.values, isNeeded) &&
               std::ranges::any_of(model_[replacement.root].outputs, isNeeded);
    }

    AnalysesPtr analyses_;
    const Model& model_;
    const FindQuery& rule_;
    Strictness strictness_;
    bool hasNumbers_ = false;
    RuleMemory& memory_;
    const Control& control_;
    std::vector<bool> isRoot_;
    std::vector<bool> isMatched_;
    std::vector<PassedOver> passedOver_;
    std::size_t left_ = 0;
};

/// Stops a rule that never settles.
class PassLimit {
public:
    PassLimit(const Model& source, std::size_t mostPasses)
        : passesLeft_(mostPasses),
          fewestNodes_(source.nodes.size()),
          mostNodes_(10 * source.nodes.size() + 10'000) {}

    /// Asked before each pass that would change something.
    Result<void> allow(const Rewritten& soFar, std::size_t replacements) {
        const auto giveUp = [&](const std::string& why) {
            return failure(
                fmt::format("the rule never settles: after {} {}; apply it once, or keep its result from "
                            "matching again",
                            soFar.passes == 1 ? "1 pass" : fmt::format("{} passes", soFar.passes), why));
        };
        // A model cannot shrink for ever, so a pass that left it smaller than ever is not counted.
        if (soFar.model->nodes.size() < fewestNodes_)
            fewestNodes_ = soFar.model->nodes.size();
        else if (passesLeft_-- == 0)
            return giveUp("it has reached the limit and still matches");
        if (soFar.model->nodes.size() > mostNodes_)
            return giveUp("the model has grown past the limit of " + counted(mostNodes_, "node"));
        if (soFar.passes > 0 && !seen_.emplace(fingerprintOf(*soFar.model), replacements).second)
            return giveUp("the model is what it was before, so no limit would be enough");
        return {};
    }

private:
    std::size_t passesLeft_;
    std::size_t fewestNodes_;
    std::size_t mostNodes_;
    std::set<std::pair<std::size_t, std::size_t>> seen_;
};

/// Makes what `blueprint` describes the result's model.
Result<void> advance(Rewritten& result, const Blueprint& blueprint, const Control& control) {
    return deriveModel(blueprint, control).map([&](DerivedModel derived) {
        for (NodeId& origin : derived.origins)
            origin = origin ? result.origins[origin.index] : origin;
        result.model = std::move(derived.model);
        result.origins = std::move(derived.origins);
    });
}

} // namespace

bool hasInputsToFreeze(const Model& model) {
    return model.irVersion >= firstIrWithPlainWeights &&
           std::ranges::any_of(model.values, [](const Value& value) {
               return value.isOverridable && value.graph == mainGraphId;
           });
}

Result<void> checkRule(const Query& query) {
    const auto* find = query.as<FindQuery>();
    if (find == nullptr || !find->replacement)
        return failure("a rewrite needs a rule of the form 'find PATTERN replace TARGET'");
    return checkTarget(*find->replacement);
}

std::optional<std::int64_t> newerOpsetFor(const Model& model, const Query& rule) {
    const std::int64_t needed = checkRule(rule) ? opsetFor(*rule.as<FindQuery>()->replacement) : 0;
    return needed > opsetIn(model, mainGraphId, "").value_or(needed) ? std::optional(needed) : std::nullopt;
}

Result<Rewritten> rewrite(const ModelPtr& model, const Query& rule, const RewriteOptions& options,
                          const Control& control) {
    if (const Result<void> usable = checkRule(rule).and_then([&] { return requireNoCycle(*model); }); !usable)
        return errorOf(usable);
    Rewritten result{model};
    std::ranges::transform(model->nodes, std::back_inserter(result.origins), &Node::id);
    RuleMemory memory;
    PassLimit passLimit(*model, options.mostPasses);
    for (bool isLast = false; !isLast;) {
        const Result<ModelPtr> current = modelWithAnyVariables(result.model, options.freezesInputs, control);
        if (!current)
            return errorOf(current);
        Pass pass(*current, *rule.as<FindQuery>(), Strictness::ofRule(options.freezesInputs), memory,
                  control);
        Result<Reconnected> changed = pass.run(options.only);
        if (!changed)
            return errorOf(changed);
        isLast = options.once || options.only || changed->applied == 0;
        Result<std::vector<PassedOver>> passedOver =
            isLast ? pass.passedOver(options.only) : std::vector<PassedOver>();
        if (!passedOver)
            return errorOf(passedOver);
        for (PassedOver& place : *passedOver)
            result.passedOver.push_back({result.origins[place.root.index], std::move(place.reason)});
        if (changed->applied == 0) {
            if (pass.left() > 0)
                memory.warnings.insert(fmt::format(
                    "{} left in place: the root gives its name to an output or to what training reads, is "
                    "needed for its other outputs, "
                    "or lies in the function that the target calls",
                    pass.left() == 1 ? "1 match is" : fmt::format("{} matches are", pass.left())));
            break;
        }
        if (const Result<void> allowed = passLimit.allow(result, changed->applied); !allowed)
            return errorOf(allowed);
        if (const std::vector<std::string> repeated = makeNodeNamesUnique(changed->blueprint);
            !repeated.empty())
            memory.warnings.insert(repeatedNamesNotice(repeated));
        if (const Result<void> advanced = advance(result, changed->blueprint, control); !advanced)
            return errorOf(advanced);
        result.replaced += changed->applied;
        ++result.passes;
    }
    if (options.freezesInputs && hasInputsToFreeze(*result.model)) {
        if (const Result<void> frozen =
                advance(result, {.source = result.model, .freezesInputs = true}, control);
            !frozen)
            return errorOf(frozen);
    }
    result.warnings = passedOverNotices(*model, result.passedOver);
    result.warnings.insert(result.warnings.end(), memory.warnings.begin(), memory.warnings.end());
    return result;
}

std::string summaryOf(const Model& source, const Rewritten& result) {
    return fmt::format(
        "Replaced {} {}{}{}: from {} to {}", groupedDigits(result.replaced),
        result.replaced == 1 ? "match" : "matches",
        result.passes > 1 ? fmt::format(" in {} passes", result.passes) : "",
        result.passedOver.empty() ? "" : " and passed over " + groupedDigits(result.passedOver.size()),
        counted(source.nodes.size(), "node"), groupedDigits(result.model->nodes.size()));
}

} // namespace opscope
