#include "core/trace/trace.h"

#include "core/base/limits.h"
#include "core/match/find.h"
#include "core/match/subgraphs.h"
#include "core/trace/path_traffic.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace opscope {

using Kind = TraceEvent::Kind;

class Trace::Recorder : public Tracer {
public:
    Recorder(Trace& trace, NodeId onlyStart, const Control& control)
        : Tracer(onlyStart), trace_(trace), cancellation_(control.stop, Stopper{stop_}) {
        forEachPattern(trace.query_, [&](const Pattern& piece) { pieces_.emplace(keyOf(piece), &piece); });
    }

    Result<void> run() {
        const Model& model = trace_.model_;
        const Query& query = trace_.query_;
        const Control control{stop_.get_token()};
        const FindOptions options{.tracer = this, .analyses = trace_.analyses_};
        const Reading reading{.analyses = trace_.analyses_};
        const auto ignore = [](const auto&) {};
        if (const auto* find = query.as<FindQuery>())
            return findMatches(model, *find, options, control).map(ignore);
        if (const auto* repeat = query.as<RepeatQuery>())
            return findChains(model, *repeat, options, control).map(ignore);
        if (const auto* graph = query.as<GraphQuery>())
            return findSubgraphs(model, rulesOf(model, *graph, reading), {}, control, {}, this).map(ignore);
        if (const auto* search = query.as<SearchQuery>())
            return searchCone(model, rulesOf(model, *search, reading), control, this).map(ignore);
        return Walk::run(model, rulesOf(model, query.walk(), reading), control, this)
            .map([&](const Walk& walk) { trace_.pathCounts_ = pathsThrough(walk); });
    }

    void note(const TraceEvent& event, std::span<const NodeId> held,
              std::span<const ValueId> bindings) override {
        idsKept_ += held.size() + bindings.size();
        if (trace_.steps_.size() == limits::traceSteps || idsKept_ > limits::tracedNodes) {
            trace_.complete_ = false;
            stop_.request_stop();
            return;
        }
        trace_.steps_.push_back({event, {held.begin(), held.end()}, {bindings.begin(), bindings.end()}});
        // The event points into the engine's copy of the query, which ends with the search.
        if (event.piece != nullptr)
            trace_.steps_.back().piece = pieces_.at(keyOf(*event.piece));
    }

private:
    using Key = std::tuple<std::size_t, std::size_t, Pattern::Kind>;

    struct Stopper {
        std::stop_source source;

        void operator()() { source.request_stop(); }
    };

    static Key keyOf(const Pattern& piece) { return {piece.origin.begin, piece.origin.end, piece.kind}; }

    Trace& trace_;
    std::stop_source stop_;
    std::stop_callback<Stopper> cancellation_;
    std::map<Key, const Pattern*> pieces_;
    std::size_t idsKept_ = 0;
};

Trace::Trace(AnalysesPtr analyses, Query query)
    : analyses_(std::move(analyses)),
      model_(*analyses_->model()),
      query_(std::move(query)),
      labels_(labelsOf(query_)) {}

Result<std::shared_ptr<const Trace>> Trace::record(const Model& model, Query query, NodeId onlyStart,
                                                   const Control& control) {
    return record(Analyses::borrowing(model), std::move(query), onlyStart, control);
}

Result<std::shared_ptr<const Trace>> Trace::record(const AnalysesPtr& analyses, Query query, NodeId onlyStart,
                                                   const Control& control) {
    if (const Result<void> prepared = prepareFields(query, *analyses, control); !prepared)
        return errorOf(prepared);
    const Model& model = *analyses->model();
    std::shared_ptr<Trace> trace(new Trace(analyses, std::move(query)));
    const Result<void> ran = Recorder(*trace, onlyStart, control).run();
    if (control.stopped())
        return cancelled();
    if (!ran && trace->complete_)
        return errorOf(ran);
    if (onlyStart && trace->steps_.empty())
        trace->steps_.push_back({{Kind::NoBeginning, onlyStart}});
    // The counts do not depend on how much was recorded.
    if (!ran && !onlyStart && trace->query_.kind() == QueryKind::Walk)
        trace->pathCounts_ =
            Walk::run(model, rulesOf(model, trace->query_.walk(), {.analyses = analyses}), control)
                .map(pathsThrough)
                .value_or(std::vector<long double>());
    return trace;
}

StepOutcome Trace::outcome(std::size_t place) const {
    using enum StepOutcome;
    const TraceStep& step = steps_[place];
    const QueryKind kind = query_.kind();
    switch (step.kind) {
    case Kind::Match:
    case Kind::LastNode:
    case Kind::Reached:
    case Kind::Stopped: return Finds;
    case Kind::Known:
        if (kind != QueryKind::Walk || !step.from)
            return GoesBack;
        return step.number == 1 ? Finds : Fails;
    case Kind::Back:
        // For a graph, `number` is the vertex.
        return kind == QueryKind::Graph || kind == QueryKind::Search || step.number == 1 ? GoesBack : Fails;
    case Kind::Swap:
    case Kind::OtherInput:
    case Kind::OtherAlternative:
    case Kind::ShorterRun:
    case Kind::NegationHolds: return GoesBack;
    case Kind::Begin:
    case Kind::Relay:
    case Kind::EndPassed:
    case Kind::Holds:
    case Kind::Bound:
    case Kind::SameValue:
    case Kind::Passed:
    case Kind::Cell:
    case Kind::Assigned:
    case Kind::Hidden: return Passes;
    case Kind::NoBeginning:
    case Kind::Refused:
    case Kind::Differs:
    case Kind::LabelClash:
    case Kind::GuardFails:
    case Kind::InputCount:
    case Kind::Leaks:
    case Kind::WhereFails:
    case Kind::ChainTooShort:
    case Kind::WrongNode:
    case Kind::NoEdge:
    case Kind::NotExclusive:
    case Kind::Excluded: break;
    }
    return Fails;
}

std::string pathCountText(long double count) {
    const std::optional<BigCount> number =
        std::isfinite(count) ? BigCount::parse(fmt::format("{:.0f}", count)) : std::nullopt;
    if (!number)
        return "countless paths";
    return number->brief() + (count == 1 ? " path" : " paths");
}

} // namespace opscope
