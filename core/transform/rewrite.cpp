#include "core/transform/rewrite.h"

#include "core/base/text.h"
#include "core/graph/nesting.h"
#include "core/io/derive_model.h"
#include "core/match/answer.h"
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

bool calls(const Target& target, const Graph& function) {
    return (target.kind == Target::Kind::Operator && target.type.type == function.name &&
            !findStandardOperator(target.type.domain, target.type.type)) ||
           std::ranges::any_of(target.operands,
                               [&](const Target& operand) { return calls(operand, function); });
}

/// One pass: all matches that do not stand in each other's way.
class Pass {
public:
    Pass(const ModelPtr& model, const FindQuery& rule, RuleMemory& memory, const Control& control)
        : shared_(model),
          model_(*model),
          rule_(rule),
          memory_(memory),
          control_(control),
          isRoot_(model->nodes.size()),
          isMatched_(model->nodes.size()) {}

    Result<Reconnected> run(NodeId only) {
        FindOptions options;
        if (only)
            options.roots = {only};
        const Result<Matches> matches = findMatches(model_, rule_, options, control_);
        if (!matches)
            return errorOf(matches);
        if (!matches->complete)
            memory_.warnings.insert(incompleteNotice());
        if (matches->list.empty())
            return Reconnected();

        FreshNames names;
        for (const Value& value : model_.values)
            names.reserve(value.name);
        for (const auto& entry : memory_.sharedWeights)
            names.reserve(entry.second.name);
        TargetBuilder builder(shared_, matches->labels, names, memory_);
        std::vector<Replacement> replacements;
        for (const Match& match : matches->list) {
            if (control_.stopped())
                return cancelled();
            if (!mayApply(match))
                continue;
            Result<Replacement> made = builder.build(*rule_.replacement, match, matchedValue(match));
            if (!made)
                return failure(fmt::format("cannot rewrite the match at {}: {}", model_.mention(match.root),
                                           made.error().message));
            if (isPointless(*made))
                continue;
            replacements.push_back(std::move(*made));
            isRoot_[match.root.index] = isMatched_[match.root.index] = true;
            for (const NodeId id : match.nodes)
                isMatched_[id.index] = true;
        }
        Reconnected result = reconnect(shared_, std::move(replacements), names);
        left_ = matches->list.size() - result.applied;
        return result;
    }

    /// How many matches were not replaced.
    std::size_t left() const { return left_; }

private:
    bool mayApply(const Match& match) const {
        if (isMatched_[match.root.index] ||
            std::ranges::any_of(match.nodes, [&](NodeId id) { return isRoot_[id.index]; }))
            return false;
        // A function that is what the rule looks for must not come to call itself.
        const Graph& outermost = model_[outermostGraph(model_, model_[match.root].graph)];
        return !outermost.isFunction || !calls(*rule_.replacement, outermost);
    }

    /// Which of the root's outputs the pattern lies over.
    ValueId matchedValue(const Match& match) const {
        const std::vector<ValueId>& outputs = model_[match.root].outputs;
        if (outputs.size() == 1)
            return outputs.front();
        FindQuery labelled = rule_;
        labelled.pattern = {.kind = Pattern::Kind::Either, .label = "the root", .operands = {rule_.pattern}};
        const Result<Matches> again = findMatches(model_, labelled, {.roots = std::vector{match.root}});
        return again.value().bound(again->list.at(0), labelled.pattern.label);
    }

    /// A root that stays for its other outputs would be replaced again and again.
    bool isPointless(const Replacement& replacement) const {
        const auto isNeeded = [&](ValueId value) {
            return value && (model_[value].isGraphOutput || !model_.uses[value.index].empty());
        };
        return std::ranges::none_of(replacement.values, isNeeded) &&
               std::ranges::any_of(model_[replacement.root].outputs, isNeeded);
    }

    const ModelPtr& shared_;
    const Model& model_;
    const FindQuery& rule_;
    RuleMemory& memory_;
    const Control& control_;
    std::vector<bool> isRoot_;
    std::vector<bool> isMatched_;
    std::size_t left_ = 0;
};

/// Tells when a rule has gone on for long enough.
class Patience {
public:
    Patience(const Model& source, std::size_t mostPasses)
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

} // namespace

Result<void> checkRule(const Query& query) {
    const auto* find = query.as<FindQuery>();
    if (find == nullptr || !find->replacement)
        return failure("a rewrite needs a rule of the form 'find PATTERN replace TARGET'");
    return checkTarget(*find->replacement);
}

Result<Rewritten> rewrite(const ModelPtr& model, const Query& rule, const RewriteOptions& options,
                          const Control& control) {
    if (const Result<void> usable = checkRule(rule).and_then([&] { return requireNoCycle(*model); }); !usable)
        return errorOf(usable);
    Rewritten result{model};
    std::ranges::transform(model->nodes, std::back_inserter(result.origins), &Node::id);
    RuleMemory memory;
    Patience patience(*model, options.mostPasses);
    do {
        const ModelPtr current = result.model;
        Pass pass(current, *rule.as<FindQuery>(), memory, control);
        Result<Reconnected> changed = pass.run(options.only);
        if (!changed)
            return errorOf(changed);
        if (changed->applied == 0) {
            if (pass.left() > 0)
                memory.warnings.insert(fmt::format(
                    "{} left in place: the root gives an output its name, is needed for its other outputs, "
                    "or lies in the function that the target calls",
                    pass.left() == 1 ? "1 match is" : fmt::format("{} matches are", pass.left())));
            break;
        }
        if (const Result<void> allowed = patience.allow(result, changed->applied); !allowed)
            return errorOf(allowed);
        if (const std::vector<std::string> repeated = makeNodeNamesUnique(changed->blueprint);
            !repeated.empty())
            memory.warnings.insert(repeatedNamesNotice(repeated));
        Result<DerivedModel> derived = deriveModel(changed->blueprint, control);
        if (!derived)
            return errorOf(derived);
        for (NodeId& origin : derived->origins)
            origin = origin ? result.origins[origin.index] : origin;
        result = {derived->model,
                  std::move(derived->origins),
                  result.replaced + changed->applied,
                  result.passes + 1,
                  {}};
    } while (!options.once && !options.only);
    result.warnings.assign(memory.warnings.begin(), memory.warnings.end());
    return result;
}

std::string summaryOf(const Model& source, const Rewritten& result) {
    return fmt::format("Replaced {} {}{}: from {} to {}", groupedDigits(result.replaced),
                       result.replaced == 1 ? "match" : "matches",
                       result.passes > 1 ? fmt::format(" in {} passes", result.passes) : "",
                       counted(source.nodes.size(), "node"), groupedDigits(result.model->nodes.size()));
}

} // namespace opscope
