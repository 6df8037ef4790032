#include "core/trace/trace.h"

#include "core/base/limits.h"
#include "core/match/find.h"
#include "core/match/subgraphs.h"
#include "core/trace/path_traffic.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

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

bool Trace::findsSomething(std::size_t place) const {
    const TraceStep& step = steps_[place];
    switch (step.kind) {
    case Kind::Match:
    case Kind::LastNode:
    case Kind::Reached:
    case Kind::Stopped: return true;
    case Kind::Known: return query_.kind() == QueryKind::Walk && step.number == 1;
    default: return false;
    }
}

TraceState Trace::stateAt(std::size_t place) const {
    const bool startsAfresh = query_.kind() != QueryKind::Walk && query_.kind() != QueryKind::Search;
    std::set<NodeId> dead;
    std::set<NodeId> found;
    std::span<const NodeId> cells;
    for (std::size_t earlier = 0; earlier <= place; ++earlier) {
        const TraceStep& step = steps_[earlier];
        if (findsSomething(earlier)) {
            found.insert(step.node);
            if (query_.kind() != QueryKind::Search)
                found.insert(step.held.begin(), step.held.end());
        }
        switch (step.kind) {
        case Kind::Begin:
            if (startsAfresh)
                dead.clear();
            cells = {};
            break;
        case Kind::Cell: cells = step.held; break;
        case Kind::ChainTooShort: cells = {}; break;
        case Kind::Back:
            // For a graph, `number` is the vertex.
            if (query_.kind() == QueryKind::Graph || (query_.kind() != QueryKind::Search && step.number == 0))
                dead.insert(step.node);
            break;
        case Kind::NoBeginning:
        case Kind::Refused:
        case Kind::Differs:
        case Kind::LabelClash:
        case Kind::GuardFails:
        case Kind::InputCount:
        case Kind::Leaks:
        case Kind::WrongNode:
        case Kind::NoEdge:
        case Kind::Excluded: dead.insert(step.node); break;
        default: break;
        }
    }
    found.insert(cells.begin(), cells.end());
    dead.erase(NodeId());
    found.erase(NodeId());
    std::erase_if(dead, [&](NodeId node) { return node != steps_[place].node && found.contains(node); });
    return {{dead.begin(), dead.end()}, {found.begin(), found.end()}};
}

std::string pathCountText(long double count) {
    const std::optional<BigCount> number =
        std::isfinite(count) ? BigCount::parse(fmt::format("{:.0f}", count)) : std::nullopt;
    if (!number)
        return "countless paths";
    return number->brief() + (count == 1 ? " path" : " paths");
}

} // namespace opscope
