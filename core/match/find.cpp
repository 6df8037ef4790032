#include "core/match/find.h"

#include "core/base/text.h"
#include "core/match/pattern_machine.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace opscope {
namespace {

using Event = TraceEvent::Kind;

/// An entry for each label.
Result<std::vector<ValueId>> initialBindings(const CompiledPattern& pattern, const FindOptions& options) {
    std::vector<ValueId> bindings(pattern.labels().size());
    for (const auto& [label, value] : options.bound) {
        if (pattern.labelIndex(label) == noIndex)
            return failure("the pattern has no label $" + printable(label));
        bindings[pattern.labelIndex(label)] = value;
    }
    return bindings;
}

class Finder {
public:
    Finder(const CompiledPattern& pattern, const FindOptions& options, StepBudget& budget)
        : model_(pattern.model()),
          pattern_(pattern),
          query_(*pattern.query().as<FindQuery>()),
          exempt_(options.exempt),
          budget_(budget),
          tracer_(options.tracer),
          machine_(pattern, budget, options.tracer) {
        for (const Expr& condition : query_.where ? conjunctsOf(*query_.where) : std::span<const Expr>())
            (readsLabels(condition) ? onLabels_ : onRoot_)
                .emplace_back(model_, condition, pattern.labels(), pattern.reading());
        if (query_.contained)
            pruneLeaks();
    }

    std::optional<Match> matchAt(const Node& root, std::span<const ValueId> bound) {
        if (!pattern_.root().mayStart[root.op->index] || !mayBeginAt(tracer_, root.id))
            return std::nullopt;
        if (tracer_ != nullptr)
            tracer_->note({Event::Begin, root.id}, {});
        if (!std::ranges::all_of(onRoot_, [&](const Predicate& holds) { return holds(root); })) {
            if (tracer_ != nullptr)
                tracer_->note({Event::WhereFails, root.id}, {});
            return std::nullopt;
        }
        root_ = &root;
        budget_.startRoot();
        for (const ValueId output : root.outputs) {
            if (output && machine_.match(pattern_.root(), output, bound, [this] { return accepts(); })) {
                trace(Event::Match, root.id);
                return Match{root.id, machine_.nodes(), machine_.bindings(), {}};
            }
        }
        if (tracer_ != nullptr)
            tracer_->note({Event::Back, root.id}, {});
        return std::nullopt;
    }

private:
    void trace(Event event, NodeId node) const {
        if (tracer_ != nullptr)
            tracer_->note({event, node}, machine_.nodes(), machine_.bindings());
    }

    bool accepts() {
        const Subjects subjects{root_, root_, {}, machine_.bindings()};
        if (!std::ranges::all_of(onLabels_, [&](const Predicate& holds) { return holds(subjects); })) {
            trace(Event::WhereFails, root_->id);
            return false;
        }
        if (!query_.contained)
            return true;
        const Match match{root_->id, machine_.nodes()};
        if (!budget_.step(match.nodes.size()))
            return false;
        const std::optional<Leak> leak = firstLeak(model_, match, exempt_);
        if (leak)
            trace(Event::Leaks, model_[leak->value].producer);
        return !leak;
    }

    /// All of a match lies before its root, so a node that is read after the root can be refused at once.
    void pruneLeaks() {
        ranks_.resize(model_.nodes.size());
        for (const Graph& graph : model_.graphs) {
            for (std::uint32_t rank = 0; rank < graph.sorted.size(); ++rank)
                ranks_[graph.sorted[rank].index] = rank;
        }
        machine_.restrictNodes([this](const Node& node) {
            const auto isLate = [&](NodeId reader) { return ranks_[reader.index] > ranks_[root_->id.index]; };
            return &node == root_ || std::ranges::none_of(model_.consumers[node.id.index], isLate) ||
                   std::ranges::count(exempt_, node.id) > 0;
        });
    }

    const Model& model_;
    const CompiledPattern& pattern_;
    const FindQuery& query_;
    std::span<const NodeId> exempt_;
    StepBudget& budget_;
    Tracer* tracer_;
    PatternMachine machine_;
    std::vector<Predicate> onRoot_;
    std::vector<Predicate> onLabels_;
    std::vector<std::uint32_t> ranks_;
    const Node* root_ = nullptr;
};

class ChainFinder {
public:
    ChainFinder(const CompiledPattern& pattern, std::vector<ValueId> bound, StepBudget& budget,
                Tracer* tracer)
        : model_(pattern.model()),
          pattern_(pattern),
          query_(*pattern.query().as<RepeatQuery>()),
          next_(pattern.labelIndex(query_.next)),
          bound_(std::move(bound)),
          budget_(budget),
          tracer_(tracer),
          machine_(pattern, budget, tracer),
          covered_(model_.nodes.size()),
          visitedFrom_(model_.values.size()) {}

    /// From the outputs up, so that a chain is found before those that start at its cells.
    void findIn(const Graph& graph, Matches& matches) {
        for (auto root = graph.sorted.rbegin(); root != graph.sorted.rend() && !budget_.isSpent(); ++root) {
            if (covered_[root->index] || !pattern_.root().mayStart[model_[*root].op->index] ||
                !mayBeginAt(tracer_, *root))
                continue;
            budget_.startRoot();
            Match chain{*root};
            trace(Event::Begin, *root, chain);
            for (const ValueId output : model_[*root].outputs) {
                if (output && chain.cells.empty())
                    follow(output, chain);
            }
            const bool isLongEnough = chain.cells.size() >= std::max(query_.fewestCells, 1U);
            // Without `first` and `same`, what starts within a chain that is too short is shorter still.
            for (const NodeId cellRoot : std::exchange(cellRoots_, {})) {
                if (isLongEnough || (!query_.first && query_.same.empty()))
                    covered_[cellRoot.index] = true;
            }
            trace(isLongEnough ? Event::Match : (chain.cells.empty() ? Event::Back : Event::ChainTooShort),
                  *root, chain);
            if (isLongEnough)
                budget_.keep(matches, std::move(chain));
        }
    }

private:
    void trace(Event event, NodeId node, const Match& chain, std::span<const ValueId> bindings = {}) const {
        if (tracer_ != nullptr)
            tracer_->note({event, node, {}, nextIndex(chain.cells)}, chain.nodes, bindings);
    }

    void follow(const ValueId start, Match& chain) {
        std::vector<ValueId> bound = bound_;
        const PatternPart* part = &pattern_.root();
        for (ValueId at = start; at && machine_.match(*part, at, bound); part = &pattern_.cell()) {
            const std::vector<ValueId>& bindings = machine_.bindings();
            // A cell that does not move on, or that comes round again, would repeat for ever.
            if (part == &pattern_.cell() &&
                (bindings[next_] == at || std::exchange(visitedFrom_[at.index], start) == start))
                break;
            if (model_[at].producer)
                cellRoots_.push_back(model_[at].producer);
            const std::vector<NodeId>& nodes = chain.cells.emplace_back(machine_.nodes());
            chain.nodes.insert(chain.nodes.end(), nodes.begin(), nodes.end());
            chain.bindings.insert(chain.bindings.end(), bindings.begin(), bindings.end());
            for (const std::string& label : query_.same)
                bound[pattern_.labelIndex(label)] = bindings[pattern_.labelIndex(label)];
            trace(Event::Cell, model_[at].producer, chain, bindings);
            at = bindings[next_];
        }
        std::ranges::sort(chain.nodes);
        chain.nodes.erase(std::unique(chain.nodes.begin(), chain.nodes.end()), chain.nodes.end());
    }

    const Model& model_;
    const CompiledPattern& pattern_;
    const RepeatQuery& query_;
    std::uint32_t next_;
    std::vector<ValueId> bound_;
    StepBudget& budget_;
    Tracer* tracer_;
    PatternMachine machine_;
    std::vector<bool> covered_;
    std::vector<ValueId> visitedFrom_;
    std::vector<NodeId> cellRoots_;
};

void dropThoseWithinOthers(const Model& model, std::vector<Match>& matches) {
    std::vector<bool> isInner(model.nodes.size());
    for (const Match& match : matches) {
        for (const NodeId node : match.nodes)
            isInner[node.index] = isInner[node.index] || node != match.root;
    }
    std::erase_if(matches, [&](const Match& match) { return isInner[match.root.index]; });
}

/// The search for one query, which is given its roots one by one.
class RootSearch {
public:
    RootSearch(std::unique_ptr<const CompiledPattern> pattern, std::vector<ValueId> bound,
               const FindOptions& options, const Control& control)
        : pattern_(std::move(pattern)),
          bound_(std::move(bound)),
          budget_(options.limits, control),
          finder_(*pattern_, options, budget_),
          matches_{pattern_->labels()} {}

    /// False once it may try no more.
    bool tryRoot(const Node& root) {
        if (budget_.isSpent())
            return false;
        if (std::optional<Match> match = finder_.matchAt(root, bound_))
            budget_.keep(matches_, std::move(*match));
        return true;
    }

    Result<Matches> finish() {
        if (pattern_->query().as<FindQuery>()->greedy)
            dropThoseWithinOthers(pattern_->model(), matches_.list);
        return budget_.finish(std::move(matches_), pattern_->reading().gaps->causes());
    }

private:
    std::unique_ptr<const CompiledPattern> pattern_;
    std::vector<ValueId> bound_;
    StepBudget budget_;
    Finder finder_;
    Matches matches_;
};

} // namespace

Result<std::vector<Matches>> findMatchesOfEach(const Model& model, std::span<const FindQuery* const> queries,
                                               const FindOptions& options, const Control& control) {
    std::vector<std::unique_ptr<RootSearch>> searches;
    for (const FindQuery* query : queries) {
        const Reading reading{options.strictness.value_or(strictnessOf(*query)), std::make_shared<Gaps>(),
                              options.analyses};
        auto pattern = CompiledPattern::compile(model, {*query}, reading, control);
        auto bound = pattern ? initialBindings(**pattern, options) : errorOf(pattern);
        if (!bound)
            return errorOf(bound);
        searches.push_back(
            std::make_unique<RootSearch>(std::move(*pattern), std::move(*bound), options, control));
    }
    const std::size_t rootCount = options.roots ? options.roots->size() : model.nodes.size();
    bool goesOn = true;
    for (std::size_t place = 0; place < rootCount && std::exchange(goesOn, false); ++place) {
        const Node& root = model[options.roots ? (*options.roots)[place] : NodeId(place)];
        for (const auto& search : searches)
            goesOn = search->tryRoot(root) || goesOn;
    }
    std::vector<Matches> found;
    for (const auto& search : searches) {
        Result<Matches> matches = search->finish();
        if (!matches)
            return errorOf(matches);
        found.push_back(std::move(*matches));
    }
    return found;
}

Result<Matches> findMatches(const Model& model, const FindQuery& query, const FindOptions& options,
                            const Control& control) {
    return findMatchesOfEach(model, std::array{&query}, options, control).map([](std::vector<Matches> each) {
        return std::move(each.front());
    });
}

Result<Matches> findChains(const Model& model, const RepeatQuery& query, const FindOptions& options,
                           const Control& control) {
    const Reading reading{options.strictness.value_or(Strictness()), std::make_shared<Gaps>(),
                          options.analyses};
    const auto pattern = CompiledPattern::compile(model, {query}, reading, control);
    const auto bound = pattern ? initialBindings(**pattern, options) : errorOf(pattern);
    if (!bound)
        return errorOf(bound);
    std::vector<std::string> mentioned = query.same;
    mentioned.push_back(query.next);
    for (const std::string& label : mentioned) {
        if ((*pattern)->labelIndex(label) == noIndex)
            return failure("the pattern has no label $" + printable(label));
    }
    StepBudget budget(options.limits, control);
    ChainFinder finder(**pattern, *bound, budget, options.tracer);
    Matches matches{(*pattern)->labels()};
    for (const Graph& graph : model.graphs)
        finder.findIn(graph, matches);
    std::ranges::sort(matches.list, {}, &Match::root);
    return budget.finish(std::move(matches), reading.gaps->causes());
}

std::optional<Leak> firstLeak(const Model& model, const Match& match, std::span<const NodeId> exempt) {
    std::vector<NodeId> inside = match.nodes;
    std::ranges::sort(inside);
    for (const NodeId node : inside) {
        if (node == match.root || std::ranges::count(exempt, node) > 0)
            continue;
        for (const ValueId output : model[node].outputs) {
            if (!output)
                continue;
            for (const Use& use : model.uses[output.index]) {
                if (!std::ranges::binary_search(inside, use.node))
                    return Leak{output, use.node};
            }
            if (model[output].isGraphOutput)
                return Leak{output, {}};
        }
    }
    return std::nullopt;
}

Result<NodeId> producerOfType(const Model& model, NodeId node, const std::string& type) {
    const TypeName name{{}, type, {}};
    NodeId found;
    for (const NodeId producer : model.producers[node.index]) {
        if (!hasType(*model[producer].op, {&name, 1}))
            continue;
        if (found) {
            return failure(fmt::format("{} has two producers of that type: {} and {}", model.mention(node),
                                       model.mention(found), model.mention(producer)));
        }
        found = producer;
    }
    return found;
}

} // namespace opscope
