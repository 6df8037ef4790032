#include "core/trace/quiz.h"

#include "core/base/text.h"
#include "core/compose/pattern_draft.h"
#include "core/trace/narration.h"

#include <fmt/format.h>

#include <algorithm>

namespace opscope {
namespace {

using Kind = TraceEvent::Kind;

/// A question for yes or no, with its answer.
struct Claim {
    std::string text;
    bool isTrue = false;
};

std::optional<Claim> claimOfWalk(const WalkQuery& walk, const TraceStep& step, const std::string& type) {
    if (!step.from || step.kind == Kind::Known)
        return std::nullopt;
    if (walk.relay)
        return Claim{walk.end ? "Is this " + type + " accepted, as a relay or as an end?"
                              : "Does this " + type + " pass the relay?",
                     step.kind != Kind::Refused};
    if (walk.end)
        return Claim{"Is this " + type + " an end?", step.kind != Kind::Relay};
    return std::nullopt;
}

std::optional<Claim> claimOfSearch(const SearchQuery& search, const TraceStep& step,
                                   const std::string& type) {
    if (!step.from || step.kind == Kind::Known)
        return std::nullopt;
    if (search.stop || search.exclude)
        return Claim{"Does the search go on past this " + type + "?",
                     step.kind == Kind::Reached || step.kind == Kind::Hidden};
    if (search.hide)
        return Claim{"Is this " + type + " listed?", step.kind == Kind::Reached};
    return std::nullopt;
}

std::optional<Claim> claimOfGraph(const Trace& trace, const TraceStep& step, const std::string& type) {
    if (step.kind != Kind::Assigned && step.kind != Kind::WrongNode && step.kind != Kind::NoEdge)
        return std::nullopt;
    return Claim{fmt::format("Can this {} be '{}'?", type, trace.labels()[step.number]),
                 step.kind == Kind::Assigned};
}

std::optional<Claim> claimOfPattern(const Trace& trace, const TraceStep& step) {
    const std::string place =
        step.from ? fmt::format("{}'s input {}", trace.model()[step.from].type(), step.number) : "this node";
    switch (step.kind) {
    case Kind::SameValue:
    case Kind::LabelClash:
        return Claim{fmt::format("Is {} the value that ${} stands for?", place, step.piece->label),
                     step.kind == Kind::SameValue};
    case Kind::Holds:
    case Kind::Passed:
    case Kind::Differs:
    case Kind::GuardFails:
    case Kind::InputCount:
        // Only nodes of the right type are tried as the root.
        if (!step.from && !step.piece->guard)
            return std::nullopt;
        return Claim{fmt::format("Does {} fit the pattern, which wants {}{} there?", place,
                                 step.kind == Kind::Passed ? pieceText(*step.piece) : wantedBy(*step.piece),
                                 step.piece->guard ? " with a condition" : ""),
                     step.kind == Kind::Holds || step.kind == Kind::Passed};
    case Kind::Match:
    case Kind::Leaks:
    case Kind::WhereFails:
        if (const auto* find = trace.query().as<FindQuery>();
            find != nullptr && (find->where || find->contained))
            return Claim{find->contained ? "Is this a match, now that it has to be contained?"
                                         : "Is this a match, now that “where” has to hold?",
                         step.kind == Kind::Match};
        return std::nullopt;
    default: return std::nullopt;
    }
}

std::optional<Claim> claimAbout(const Trace& trace, const TraceStep& step) {
    const std::string type = step.node ? trace.model()[step.node].type() : "";
    if (const auto* walk = trace.query().as<WalkQuery>())
        return claimOfWalk(*walk, step, type);
    if (const auto* search = trace.query().as<SearchQuery>())
        return claimOfSearch(*search, step, type);
    return trace.query().kind() == QueryKind::Graph ? claimOfGraph(trace, step, type)
                                                    : claimOfPattern(trace, step);
}

bool goesDownward(const Query& query) {
    if (const auto* search = query.as<SearchQuery>())
        return search->kind == SearchKind::Users;
    return query.kind() == QueryKind::Walk && query.walk().direction == Direction::Down;
}

/// Those to which a step from `node` may lead.
std::span<const NodeId> choicesAt(const Trace& trace, NodeId node) {
    return (goesDownward(trace.query()) ? trace.model().consumers : trace.model().producers)[node.index];
}

/// Whether the step moves to another node, and there is something to learn from guessing which: along a
/// straight line there is only at the beginning.
bool isWorthPointingAt(const Trace& trace, std::size_t place) {
    const TraceStep& step = trace.steps()[place];
    const TraceStep& before = trace.steps()[place - 1];
    if (!step.node || !step.from || step.node == before.node ||
        (!trace.followsPaths() && trace.outcome(place) == StepOutcome::GoesBack) ||
        std::ranges::count(choicesAt(trace, step.from), step.node) == 0)
        return false;
    return choicesAt(trace, step.from).size() > 1 || before.node != step.from || step.held.size() <= 1;
}

std::vector<NodeId> withNeighbours(const Model& model, NodeId node) {
    std::vector<NodeId> nodes{node};
    std::ranges::copy(model.producers[node.index], std::back_inserter(nodes));
    std::ranges::copy(model.consumers[node.index], std::back_inserter(nodes));
    return nodes;
}

std::string remarkOnWrongNode(const Trace& trace, std::size_t place, NodeId node) {
    const TraceStep& step = trace.steps()[place];
    const Model& model = trace.model();
    const std::string from = model[step.from].type();
    const std::string next = model[step.node].type();
    if (!trace.followsPaths())
        return fmt::format("Next is {}'s input {}, which this {} makes.", from, step.number, next);
    if (std::ranges::count(choicesAt(trace, step.from), node) > 0)
        return fmt::format("That one has been tried. Next is this {}.", next);
    return fmt::format("The search goes on from {} to a {} of it: this {}.", from,
                       goesDownward(trace.query()) ? "consumer" : "producer", next);
}

} // namespace

std::optional<Quiz::Question> Quiz::questionAbout(std::size_t place) const {
    if (place == 0 || place >= trace_->steps().size())
        return std::nullopt;
    const TraceStep& step = trace_->steps()[place];
    if (!answered_.contains({place, Question::Kind::NextNode}) && isWorthPointingAt(*trace_, place))
        return Question{Question::Kind::NextNode, place, "Which node does the search look at next? Click it.",
                        NodeId(), withNeighbours(trace_->model(), step.from)};
    const std::optional<Claim> claim = claimAbout(*trace_, step);
    if (!claim || answered_.contains({place, Question::Kind::YesOrNo}))
        return std::nullopt;
    // The node whose output leaks would be the answer.
    const bool isAboutWhole = step.kind == Kind::Leaks || step.kind == Kind::WhereFails ||
                              (step.kind == Kind::Match && !trace_->followsPaths());
    Question question{Question::Kind::YesOrNo, place, printable(claim->text),
                      isAboutWhole ? NodeId() : (step.node ? step.node : step.from)};
    question.surroundings = isAboutWhole ? step.held : std::vector{step.node, step.from};
    std::erase(question.surroundings, NodeId());
    return question;
}

Quiz::Feedback Quiz::answer(const Question& question, NodeId node) {
    const TraceStep& step = trace_->steps()[question.place];
    if (node == step.node)
        return score(question, {true});
    // No picture shows the order among a node's neighbours, so any that is still to come is as good.
    const std::span<const NodeId> choices = choicesAt(*trace_, step.from);
    const bool hasHadItsTurn =
        std::ranges::any_of(std::span(trace_->steps()).first(question.place), [&](const TraceStep& earlier) {
            return earlier.from == step.from && earlier.node == node;
        });
    if (trace_->followsPaths() && std::ranges::count(choices, node) > 0 && !hasHadItsTurn)
        return score(question, {true, "That one has its turn too, after this " +
                                          trace_->model()[step.node].type() + "."});
    return score(question, {false, remarkOnWrongNode(*trace_, question.place, node)});
}

Quiz::Feedback Quiz::answer(const Question& question, bool isYes) {
    return score(question, {claimAbout(*trace_, trace_->steps()[question.place])->isTrue == isYes});
}

Quiz::Feedback Quiz::score(const Question& question, Feedback feedback) {
    if (answered_.emplace(question.place, question.kind).second && feedback.isRight)
        ++right_;
    feedback.remark = printable(feedback.remark);
    return feedback;
}

} // namespace opscope
