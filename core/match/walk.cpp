#include "core/match/walk.h"

#include "core/base/limits.h"
#include "core/match/tracer.h"

namespace opscope {

/// Three passes: which steps the predicates allow, from which states a path can be finished, and which of
/// those a start reaches.
class WalkBuilder {
public:
    WalkBuilder(const Model& model, const WalkRules& rules, const Control& control, Tracer* tracer)
        : model_(model), rules_(rules), control_(control), tracer_(tracer), marks_(model.nodes.size()) {
        walk_.model_ = &model;
        walk_.direction_ = rules.direction;
        walk_.roles_.resize(model.nodes.size());
        walk_.slots_.resize(model.nodes.size(), noIndex);
        walk_.steps_.resize(walk_.neighbours().entryCount());
        walk_.layers_ = rules.options.via ? 2 : 1;
    }

    Result<Walk> build() {
        for (std::uint32_t index = 0; index < model_.nodes.size(); ++index) {
            if (control_.stopped())
                return cancelled();
            marks_[index].isStart = rules_.start(model_.nodes[index]) && mayBeginAt(tracer_, NodeId(index));
            if (marks_[index].isStart && tracer_ != nullptr)
                trace({marks_[index].seen ? Event::Known : Event::Begin, NodeId(index)});
            if (!marks_[index].isStart || marks_[index].seen)
                continue;
            if (const Result<void> explored = explore(NodeId(index)); !explored)
                return errorOf(explored);
        }
        if (const Result<void> sized = sizeStates(); !sized)
            return errorOf(sized);
        findFinishable();
        findLive();
        for (std::uint32_t index = 0; index < model_.nodes.size(); ++index) {
            if (walk_.roles_[index].any())
                walk_.opset_.emplace_back(index);
        }
        return std::move(walk_);
    }

private:
    using Step = Walk::Step;
    using Event = TraceEvent::Kind;

    struct Marks {
        bool isStart : 1 = false;
        bool seen : 1 = false;
        bool onStack : 1 = false;
        bool endAsked : 1 = false;
        bool isEnd : 1 = false;
    };

    bool isEnd(NodeId node) {
        Marks& marks = marks_[node.index];
        if (!marks.endAsked) {
            marks.endAsked = true;
            marks.isEnd = rules_.end && rules_.end(model_[node]);
        }
        return marks.isEnd;
    }

    template <typename Visit>
    void forEachStep(NodeId from, const Visit& visit) {
        Step* step = walk_.steps_.data() + walk_.neighbours().offset(from.index);
        for (const NodeId to : walk_.neighbours()[from.index])
            visit(to, *step++);
    }

    /// Depth first, with a stack of its own.
    Result<void> explore(NodeId root) {
        const Adjacency<NodeId>& neighbours = walk_.neighbours();
        const auto enter = [&](NodeId node) {
            marks_[node.index].seen = marks_[node.index].onStack = true;
            stack_.emplace_back(node, 0);
        };
        enter(root);
        while (!stack_.empty()) {
            const NodeId from = stack_.back().first;
            const std::uint32_t place = stack_.back().second++;
            if (place == neighbours[from.index].size()) {
                leave(from);
                stack_.pop_back();
                if (tracer_ != nullptr)
                    traceLeaving(from);
                if (control_.stopped())
                    return cancelled();
                continue;
            }
            const NodeId to = neighbours[from.index][place];
            const bool ends = isEnd(to);
            const bool passes =
                (!ends || rules_.options.greedy) && (!rules_.relay || rules_.relay(model_[from], model_[to]));
            if (tracer_ != nullptr && !(marks_[to.index].onStack && (ends || passes)))
                traceStep(from, to, passes);
            if (!ends && !passes)
                continue;
            if (marks_[to.index].onStack)
                return failure("the walk runs into a cycle at " + model_.mention(to));
            walk_.steps_[neighbours.offset(from.index) + place] = passes ? Step::Go : Step::Stop;
            if (passes && !marks_[to.index].seen)
                enter(to);
        }
        return {};
    }

    void trace(const TraceEvent& event) {
        std::vector<NodeId> path;
        for (const auto& frame : stack_)
            path.push_back(frame.first);
        tracer_->note(event, path);
    }

    bool leadsOn(NodeId explored) const { return heights_[walk_.slots_[explored.index]] > 1; }

    void traceStep(NodeId from, NodeId to, bool passes) {
        if (!passes)
            trace({isEnd(to) ? Event::Match : Event::Refused, to, from});
        else if (marks_[to.index].seen)
            trace({Event::Known, to, from, leadsOn(to) || !rules_.end || isEnd(to) ? 1U : 0U});
        else
            trace({isEnd(to) ? Event::EndPassed : Event::Relay, to, from});
    }

    void traceLeaving(NodeId node) {
        const bool endsPath = !leadsOn(node) && (!rules_.end || (!stack_.empty() && isEnd(node)));
        trace({endsPath ? Event::LastNode : Event::Back, node, {}, leadsOn(node) ? 1U : 0U});
    }

    /// Settles the steps from a node, now that it is known where the walk can go from their targets.
    void leave(NodeId from) {
        std::uint32_t longest = 1;
        forEachStep(from, [&](NodeId to, Step& step) {
            if (step == Step::Go && heights_[walk_.slots_[to.index]] == 1)
                step = !rules_.end || isEnd(to) ? Step::Stop : Step::None;
            if (step != Step::None)
                longest = std::max(longest, 1 + (step == Step::Go ? heights_[walk_.slots_[to.index]] : 1));
        });
        marks_[from.index].onStack = false;
        walk_.slots_[from.index] = nextIndex(walk_.order_);
        walk_.order_.push_back(from);
        heights_.push_back(longest);
    }

    Result<void> sizeStates() {
        const std::uint32_t longestPath = heights_.empty() ? 1 : *std::ranges::max_element(heights_);
        const std::uint32_t shortest = std::max(rules_.options.minLength.value_or(1), 1U);
        const std::uint32_t longest = std::min(rules_.options.maxLength.value_or(longestPath), longestPath);
        const bool possible = shortest <= longest;
        // Only lengths that a bound can tell apart get a state of their own.
        const bool saturating = !possible || longest == longestPath;
        const std::uint32_t tracked = !possible ? 1 : (saturating ? shortest : longest);
        const std::size_t cells = walk_.order_.size() * walk_.layers_;
        if (cells * tracked > limits::walkStates)
            return failure("the bounds on length are too large for a walk over this many nodes; narrow the "
                           "walk or lower them");

        using enum LengthSets::Form;
        // A path that takes a step has two nodes.
        const LengthSets::Form form = saturating ? SaturatingBits : (shortest <= 2 ? Range : Bits);
        finishable_ = walk_.live_ = LengthSets(cells, tracked, form);
        walk_.stoppingLengths_ = LengthSets(1, tracked, form);
        for (std::uint32_t length = 1; possible && length <= tracked; ++length) {
            if (length + 1 >= shortest && length < longest)
                walk_.stoppingLengths_.insert(walk_.stoppingLengths_[0], length);
        }
        loneStartsCount_ = possible && shortest == 1 && !rules_.end && !rules_.options.via;
        if (rules_.options.via) {
            walk_.satisfiesVia_.resize(model_.nodes.size());
            for (const NodeId node : walk_.order_)
                walk_.satisfiesVia_[node.index] = rules_.options.via(model_[node]);
        }
        return {};
    }

    void findFinishable() {
        const std::uint32_t lastLayer = walk_.layers_ - 1;
        for (const NodeId from : walk_.order_) {
            forEachStep(from, [&](NodeId to, Step step) {
                if (step == Step::Stop)
                    finishable_.unite(finishable_[walk_.cell(from, lastLayer)], walk_.stoppingLengths_[0]);
                for (std::uint32_t layer = 0; step == Step::Go && layer <= lastLayer; ++layer)
                    finishable_.uniteEarlier(finishable_[walk_.cell(from, layer)],
                                             finishable_[walk_.cell(to, walk_.layerAt(to, layer))]);
            });
        }
    }

    void findLive() {
        LengthSets& live = walk_.live_;
        const std::uint32_t lastLayer = walk_.layers_ - 1;
        for (std::size_t slot = walk_.order_.size(); slot-- > 0;) {
            const NodeId from = walk_.order_[slot];
            if (marks_[from.index].isStart && heights_[slot] == 1 && loneStartsCount_) {
                walk_.roles_[from.index].start = true;
            } else if (marks_[from.index].isStart &&
                       finishable_.contains(finishable_[walk_.cell(from, 0)], 1)) {
                walk_.roles_[from.index].start = true;
                live.insert(live[walk_.cell(from, 0)], 1);
            }
            forEachStep(from, [&](NodeId to, Step& step) {
                bool used = step == Step::Stop &&
                            live.intersect(live[walk_.cell(from, lastLayer)], walk_.stoppingLengths_[0]);
                for (std::uint32_t layer = 0; step == Step::Go && layer <= lastLayer; ++layer) {
                    const std::size_t target = walk_.cell(to, walk_.layerAt(to, layer));
                    used =
                        live.uniteLater(live[target], live[walk_.cell(from, layer)], finishable_[target]) ||
                        used;
                }
                if (!used)
                    step = Step::None;
                else if (step == Step::Stop)
                    walk_.roles_[to.index].end = true;
                else
                    walk_.roles_[to.index].relay = true;
            });
        }
    }

    const Model& model_;
    const WalkRules& rules_;
    const Control& control_;
    Tracer* tracer_;
    Walk walk_;
    std::vector<Marks> marks_;
    std::vector<std::pair<NodeId, std::uint32_t>> stack_;
    /// By slot: the nodes on the longest way from there to the end of a path; 1 if there is none.
    std::vector<std::uint32_t> heights_;
    LengthSets finishable_;
    /// Whether a start that cannot move is a path.
    bool loneStartsCount_ = false;
};

Result<Walk> Walk::run(const Model& model, const WalkRules& rules, const Control& control, Tracer* tracer) {
    if (!rules.start)
        return failure("a walk needs a start predicate");
    return WalkBuilder(model, rules, control, tracer).build();
}

bool Walk::joins(NodeId producer, NodeId consumer) const {
    const auto [from, to] =
        direction_ == Direction::Down ? std::pair(producer, consumer) : std::pair(consumer, producer);
    const std::span<const NodeId> next = neighbours()[from.index];
    const auto found = std::ranges::lower_bound(next, to);
    return found != next.end() && *found == to &&
           steps_[neighbours().offset(from.index) + static_cast<std::size_t>(found - next.begin())] !=
               Step::None;
}

std::optional<Walk::State> Walk::advance(const State& state, NodeId to) const {
    const State next{to, layerAt(to, state.layer), live_.next(state.length)};
    return live_.contains(live_[cell(to, next.layer)], next.length) ? std::optional(next) : std::nullopt;
}

WalkRules rulesOf(const Model& model, const WalkQuery& query, const Reading& reading) {
    const Reading shared = reading.about(model, query.withoutConstants);
    const auto compiled = [&](const Expr& expr) { return Predicate(model, expr, {}, shared); };
    WalkRules rules{
        compiled(query.start), {}, {}, query.direction, {query.greedy, {}, query.minLength, query.maxLength}};
    if (query.relay)
        rules.relay = compiled(*query.relay);
    else if (query.withoutConstants)
        rules.relay = [](const Node& /*from*/, const Node& to) { return !to.op->isConstant; };
    if (query.end)
        rules.end = compiled(*query.end);
    if (query.via)
        rules.options.via = compiled(*query.via);
    return rules;
}

} // namespace opscope
