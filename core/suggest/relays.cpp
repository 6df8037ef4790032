#include "core/base/text.h"
#include "core/match/path_index.h"
#include "core/query/printer.h"
#include "core/suggest/type_edits.h"
#include "core/suggest/walk_choices.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <map>

namespace opscope {
namespace {

class RelayAdviser {
public:
    RelayAdviser(const AnalysesPtr& analyses, const Query& query, const Control& control)
        : model_(*analyses->model()),
          query_(query),
          control_(control),
          rules_(rulesOf(model_, query.walk(), {.analyses = analyses})) {}

    Result<std::vector<RelaySuggestion>> suggestions(std::size_t most) {
        const Result<Walk> walk = Walk::run(model_, rules_, control_);
        const Result<BigCount> before = walk ? countOf(*walk) : errorOf(walk);
        if (!before)
            return errorOf(before);
        std::vector<RelaySuggestion> found;
        for (const TypeList& types : candidates(*walk)) {
            const auto isPartOfIt = [&](const RelaySuggestion& fewer) {
                return std::ranges::all_of(
                    fewer.types, [&](const auto& type) { return std::ranges::count(types, type) > 0; });
            };
            if (std::ranges::any_of(found, isPartOfIt))
                continue;
            const Result<BigCount> after = countWith(types);
            if (control_.stopped())
                return cancelled();
            if (after && *after > *before)
                found.push_back({types, *after - *before, textWith(types)});
        }
        std::ranges::stable_sort(found, [](const RelaySuggestion& one, const RelaySuggestion& other) {
            return one.types.size() != other.types.size() ? one.types.size() < other.types.size()
                                                          : one.gain > other.gain;
        });
        found.resize(std::min(found.size(), most));
        return found;
    }

private:
    static constexpr std::size_t mostTypes = 3;
    static constexpr std::size_t mostCandidates = 16;

    bool isSeen(const Node& node) const { return !query_.walk().withoutConstants || !node.op->isConstant; }

    /// The sets of types that stand between a start and an end, those with the fewest types first. Each node
    /// is reached with a few such sets at most.
    std::vector<TypeList> candidates(const Walk& walk) const {
        constexpr std::uint8_t mostVisits = 4;
        const Adjacency<NodeId>& next =
            rules_.direction == Direction::Down ? model_.consumers : model_.producers;
        std::map<TypeList, std::size_t> uses;
        std::vector<std::vector<TypeList>> reachedWith(model_.nodes.size());
        std::deque<std::pair<NodeId, TypeList>> waiting;
        for (const Node& node : model_.nodes) {
            if (rules_.start(node))
                waiting.emplace_back(node.id, TypeList());
        }
        while (!waiting.empty() && !control_.stopped()) {
            const auto [from, types] = waiting.front();
            waiting.pop_front();
            // From here on, the walk has paths already.
            if (!types.empty() && (walk.roles(from).relay || walk.roles(from).start)) {
                ++uses[types];
                continue;
            }
            std::vector<TypeList>& earlier = reachedWith[from.index];
            if (earlier.size() == mostVisits || std::ranges::any_of(earlier, [&](const TypeList& fewer) {
                    return std::ranges::includes(types, fewer);
                }))
                continue;
            earlier.push_back(types);
            for (const NodeId to : next[from.index]) {
                const Node& node = model_[to];
                const bool ends = rules_.end && rules_.end(node);
                if (ends && !types.empty())
                    ++uses[types];
                if (!isSeen(node) || (ends && !rules_.options.greedy))
                    continue;
                if (std::ranges::binary_search(types, node.type()) || rules_.relay(model_[from], node)) {
                    waiting.emplace_front(to, types);
                } else if (!rules_.end) {
                    ++uses[{node.type()}];
                } else if (types.size() < mostTypes) {
                    TypeList& more = waiting.emplace_back(to, types).second;
                    more.insert(std::ranges::lower_bound(more, node.type()), node.type());
                }
            }
        }
        std::vector<TypeList> sets;
        std::ranges::transform(uses, std::back_inserter(sets), [](const auto& entry) { return entry.first; });
        std::ranges::stable_sort(sets, {}, [&](const TypeList& types) {
            return std::pair(types.size(), -static_cast<std::int64_t>(uses[types]));
        });
        sets.resize(std::min(sets.size(), mostCandidates));
        return sets;
    }

    Result<BigCount> countWith(const TypeList& types) const {
        std::vector<bool> isAdded;
        for (const auto& op : model_.operators)
            isAdded.push_back(std::ranges::count(types, op->type) > 0);
        WalkRules wider = rules_;
        wider.relay = [&](const Node& from, const Node& to) {
            return isAdded[to.op->index] || rules_.relay(from, to);
        };
        return Walk::run(model_, wider, control_).and_then([&](const Walk& walk) { return countOf(walk); });
    }

    Result<BigCount> countOf(const Walk& walk) const {
        if (!rules_.end)
            return walk.opset().size();
        return PathIndex::build(walk, control_).map([](const PathIndex& index) { return index.count(); });
    }

    std::string textWith(const TypeList& types) const {
        Query wider = query_;
        std::optional<Expr>& relay = std::get<WalkQuery>(wider.form).relay;
        if (relay)
            relay = withTypes(*relay, types, Arity::Step);
        return printQuery(wider);
    }

    const Model& model_;
    const Query& query_;
    const Control& control_;
    WalkRules rules_;
};

} // namespace

Result<std::vector<RelaySuggestion>> suggestRelays(const AnalysesPtr& analyses, const Query& query,
                                                   std::size_t most, const Control& control) {
    if (!query.walk().relay)
        return {};
    return prepareFields(query, *analyses, control).and_then([&] {
        return RelayAdviser(analyses, query, control).suggestions(most);
    });
}

std::string summaryOf(const RelaySuggestion& suggestion) {
    return printable(
        fmt::format("+ {}: {} more", fmt::join(suggestion.types, ", "), suggestion.gain.brief()));
}

} // namespace opscope
