// What a trace says of each step, and which piece of the query it marks.

#include "core/trace/narration.h"

#include "core/base/text.h"
#include "core/compose/pattern_draft.h"
#include "core/explain/miss_wording.h"
#include "core/graph/display.h"
#include "core/query/printer.h"
#include "core/trace/trace.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace opscope {

std::string wantedBy(const Pattern& piece) {
    switch (piece.kind) {
    case Pattern::Kind::Constant: return "a constant";
    case Pattern::Kind::Input: return "a graph input";
    case Pattern::Kind::Any: return "a value";
    case Pattern::Kind::Not: return "anything but " + wantedBy(piece.operands.front());
    case Pattern::Kind::Either: {
        std::vector<std::string> choices;
        for (const Pattern& operand : piece.operands) {
            if (const std::string choice = wantedBy(operand); std::ranges::count(choices, choice) == 0)
                choices.push_back(choice);
        }
        return fmt::format("{}", fmt::join(choices, " or "));
    }
    default: return piece.count == Pattern::Count::Once ? pieceText(piece) : wantedBy(piece.operands.front());
    }
}

namespace {

using Kind = TraceEvent::Kind;

class Narrator {
public:
    Narrator(const Trace& trace, std::size_t place)
        : trace_(trace),
          model_(trace.model()),
          query_(trace.query()),
          place_(place),
          step_(trace.steps()[place]),
          node_(step_.node ? model_[step_.node].type() : ""),
          from_(step_.from ? model_[step_.from].type() : "") {}

    std::string sentence() const {
        switch (query_.kind()) {
        case QueryKind::Walk: return ofWalk();
        case QueryKind::Graph: return ofGraph();
        case QueryKind::Search: return ofSearch();
        default: return ofPattern();
        }
    }

private:
    std::string ofWalk() const {
        const WalkQuery& walk = query_.walk();
        const std::string notAnEnd = walk.end ? " is not an end," : "";
        const bool isBounded = walk.via || walk.minLength || walk.maxLength;
        const std::string counts = isBounded ? " It counts only if it meets “length” and “via”." : "";
        const std::string back =
            step_.held.empty() ? "" : " Go back to " + model_[step_.held.back()].type() + ".";
        switch (step_.kind) {
        case Kind::Begin:
            return fmt::format("{} is a start: look at its {}.", node_,
                               walk.direction == Direction::Down ? "consumers" : "producers");
        case Kind::NoBeginning: return node_ + " is not a start, so no path begins here.";
        case Kind::Relay:
            if (!walk.relay)
                return walk.end ? node_ + " is not an end, and any step may be taken: go on."
                                : "Any step may be taken: go on to " + node_ + ".";
            return node_ + notAnEnd + (walk.end ? " but" : "") + " passes the relay: go on.";
        case Kind::EndPassed:
            return node_ + " is an end, but passes the relay, and the walk is greedy: go on.";
        case Kind::Refused:
            return node_ + notAnEnd + (walk.end ? " and" : "") + " fails the relay: a dead branch.";
        case Kind::Match: return node_ + " is an end: this is a path." + counts;
        case Kind::LastNode:
            return (walk.end ? "No later end follows, so the path ends at "
                             : "No step leads on, so the path ends at ") +
                   node_ + "." + counts;
        case Kind::Known:
            if (!step_.from)
                return node_ + " is a start too. The steps from it are known, and need no second walk.";
            return node_ + (step_.number == 1
                                ? " was explored before: its paths are shared, not walked again."
                                : " was explored before, and led to no end.");
        default:
            return (step_.number == 1 ? "Every step from " + node_ + " has been tried."
                                      : node_ + " leads to no end: a dead branch.") +
                   back;
        }
    }

    std::string ofSearch() const {
        const bool goesDown = query_.as<SearchQuery>()->kind == SearchKind::Users;
        const std::string reached =
            step_.from ? fmt::format("{} {} {}", node_, goesDown ? "comes after" : "comes before", from_)
                       : node_ + " is a start";
        switch (step_.kind) {
        case Kind::NoBeginning: return node_ + " is not a start, so no search begins here.";
        case Kind::Reached: return reached + ": report it and go on.";
        case Kind::Stopped: return reached + ", and is a stop: report it, but go no further.";
        case Kind::Hidden: return reached + ", and is hidden: go on without reporting it.";
        case Kind::Excluded: return reached + ", but is excluded: neither report nor pass it.";
        case Kind::Known: return reached + ", but has been visited.";
        default: return "Nothing is left beyond " + node_ + ": go back.";
        }
    }

    std::string ofGraph() const {
        const std::string& name = trace_.labels()[step_.number];
        switch (step_.kind) {
        case Kind::NoBeginning: return "No node of the pattern accepts this " + node_ + ".";
        case Kind::Begin: return fmt::format("Begin with this {} as '{}'.", node_, name);
        case Kind::Assigned:
            return fmt::format("{} fits '{}', and has the edges that it needs.", node_, name);
        case Kind::WrongNode: return fmt::format("{} does not fit '{}': try the next node.", node_, name);
        case Kind::NoEdge: return fmt::format("{} fits '{}', but lacks an edge of the pattern.", node_, name);
        case Kind::NotExclusive:
            return fmt::format("{} has a neighbour that the pattern lacks, so this is not exclusive.", node_);
        case Kind::Match: return "Every name has a node: this is a match.";
        default: return fmt::format("Let go of {} as '{}', and look for another.", node_, name);
        }
    }

    std::string place() const {
        return step_.from ? fmt::format("{}'s input {}", from_, step_.number)
                          : (query_.kind() == QueryKind::Repeat ? "The cell's output" : "The root");
    }

    std::string valueName(ValueId value) const { return "'" + model_[value].name + "'"; }

    /// Empty unless the step is a failure.
    std::string cause() const {
        switch (step_.kind) {
        case Kind::Differs:
            return fmt::format("{} is {}, where the pattern wants {}", place(),
                               valuePhrase(model_, step_.value), wantedBy(*step_.piece));
        case Kind::LabelClash: {
            const auto label =
                std::ranges::find(trace_.labels(), step_.piece->label) - trace_.labels().begin();
            return fmt::format("${} is already {}, not {}", step_.piece->label,
                               valueName(step_.bindings[static_cast<std::size_t>(label)]),
                               valueName(step_.value));
        }
        case Kind::GuardFails:
            return (step_.piece->kind == Pattern::Kind::Operator ? node_ : place()) +
                   " fails the condition in square brackets";
        case Kind::InputCount: return node_ + " has another number of inputs than the pattern";
        case Kind::Leaks: return node_ + "'s output is needed outside the match, which is not contained";
        case Kind::WhereFails: return "The condition after “where” is false";
        default: return {};
        }
    }

    std::string ofRetry() const {
        const std::string why = Narrator(trace_, place_ - 1).cause();
        const std::string lead = why.empty() ? "Now " : why + ", so ";
        switch (step_.kind) {
        case Kind::Swap: return lead + "try the inputs of " + node_ + " swapped.";
        case Kind::OtherInput: return lead + "try another input of " + node_ + ".";
        case Kind::OtherAlternative:
            return lead + "try the next alternative, " + wantedBy(*step_.piece) + ".";
        case Kind::ShorterRun: return lead + "try without passing over " + node_ + ".";
        default: return lead + "the “!” holds.";
        }
    }

    std::string ofPattern() const {
        const bool isChain = query_.kind() == QueryKind::Repeat;
        switch (step_.kind) {
        case Kind::Begin:
            return "Try this " + node_ +
                   (isChain ? " as the output end of a chain."
                            : " as the root, the pattern's outermost operator.");
        case Kind::NoBeginning: return "The pattern cannot begin at " + withArticle(node_) + ".";
        case Kind::Holds:
            return fmt::format("{} is {}, as the pattern wants.", place(), valuePhrase(model_, step_.value));
        case Kind::Bound:
            return fmt::format("${} now stands for {}.", step_.piece->label, valueName(step_.value));
        case Kind::SameValue:
            return fmt::format("{} is {}, which ${} is already: that agrees.", place(),
                               valueName(step_.value), step_.piece->label);
        case Kind::Passed:
            return fmt::format("{} is {}, which may stand here: look behind it.", place(),
                               withArticle(node_));
        case Kind::Cell:
            return fmt::format("That is cell {}. Go on at ${}.", step_.number,
                               query_.as<RepeatQuery>()->next);
        case Kind::ChainTooShort:
            return fmt::format("The chain has {}, which is too few.", counted(step_.number, "cell"));
        case Kind::Match:
            return isChain ? fmt::format("No further cell follows: this is a chain of {}.",
                                         counted(step_.number, "cell"))
                           : "All of the pattern holds: this is a match.";
        case Kind::Back: return "No choice is left, so nothing matches at this " + node_ + ".";
        default: return cause().empty() ? ofRetry() : cause() + ".";
        }
    }

    const Trace& trace_;
    const Model& model_;
    const Query& query_;
    std::size_t place_;
    const TraceStep& step_;
    /// The operator types of the step's node and of the node that it came from.
    std::string node_;
    std::string from_;
};

std::optional<TextRange> rangeOf(const std::optional<Expr>& clause) {
    return clause ? std::optional<TextRange>(clause->origin) : std::nullopt;
}

std::optional<TextRange> pieceOfWalk(const WalkQuery& walk, Kind kind) {
    switch (kind) {
    case Kind::Begin:
    case Kind::NoBeginning: return walk.start.origin;
    case Kind::Match: return rangeOf(walk.end);
    case Kind::Relay:
    case Kind::EndPassed:
    case Kind::Refused: return rangeOf(walk.relay);
    default: return std::nullopt;
    }
}

std::optional<TextRange> pieceOfSearch(const SearchQuery& search, const TraceStep& step) {
    switch (step.kind) {
    case Kind::Stopped: return rangeOf(search.stop);
    case Kind::Hidden: return rangeOf(search.hide);
    case Kind::Excluded: return rangeOf(search.exclude);
    default: return step.from || step.kind == Kind::Back ? std::nullopt : rangeOf(search.from);
    }
}

} // namespace

std::string Trace::sentence(std::size_t place) const {
    return printable(Narrator(*this, place).sentence());
}

std::optional<TextRange> Trace::piece(std::size_t place) const {
    const TraceStep& step = steps_[place];
    if (const auto* walk = query_.as<WalkQuery>())
        return pieceOfWalk(*walk, step.kind);
    if (const auto* search = query_.as<SearchQuery>())
        return pieceOfSearch(*search, step);
    if (const auto* graph = query_.as<GraphQuery>()) {
        if (step.kind == Kind::Match || step.kind == Kind::NoBeginning)
            return std::nullopt;
        return step.kind == Kind::NotExclusive ? graph->exclusiveClause
                                               : graph->vertices[step.number].predicate.origin;
    }
    if (step.kind == Kind::Leaks || step.kind == Kind::WhereFails)
        return step.kind == Kind::Leaks ? query_.as<FindQuery>()->containedClause
                                        : query_.as<FindQuery>()->whereClause;
    if (step.kind == Kind::ChainTooShort)
        return query_.as<RepeatQuery>()->minClause;
    if (step.piece == nullptr)
        return std::nullopt;
    if (step.kind == Kind::GuardFails)
        return step.piece->guardClause;
    const bool isAboutHead = step.kind != Kind::Bound && step.kind != Kind::SameValue &&
                             step.kind != Kind::LabelClash && step.kind != Kind::Swap;
    return step.piece->kind == Pattern::Kind::Operator && isAboutHead ? step.piece->head : step.piece->origin;
}

} // namespace opscope
