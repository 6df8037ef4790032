#include "core/report/alike.h"

#include "core/base/text.h"
#include "core/explain/miss_wording.h"
#include "core/graph/operator_classes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <unordered_map>

namespace opscope {
namespace {

using Digest = std::uint64_t;

/// SplitMix64's last step, which spreads digests well enough to add them up as a set.
Digest digestOf(Digest first, Digest second) {
    Digest bits = first * 0x9e3779b97f4a7c15U + second + 1;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

/// Gives sets of nodes of one structure the same number, whatever their order in the file.
class StructureDigests {
public:
    explicit StructureDigests(const Model& model) : model_(model), states_(model.nodes.size()) {
        for (const auto& op : model.operators) {
            const std::hash<std::string> hash;
            operators_.push_back({digestOf(hash(op->domain), hash(op->type)), isCommutative(*op)});
        }
        for (const Graph& graph : model.graphs) {
            for (std::uint32_t rank = 0; const NodeId node : graph.sorted)
                states_[node.index].rank = rank++;
        }
    }

    Digest ofPath(std::span<const NodeId> path) const {
        return std::accumulate(path.begin(), path.end(), Digest{0}, [&](Digest before, NodeId node) {
            return digestOf(before, operators_[model_[node].op->index].digest);
        });
    }

    /// With `areNamed`, each node's place in the list is part of the structure.
    Digest ofNodes(std::span<const NodeId> nodes, bool areNamed) {
        ++turn_;
        for (std::size_t place = 0; place < nodes.size(); ++place) {
            State& state = states_[nodes[place].index];
            state.turn = turn_;
            state.above = digestOf(operators_[model_[nodes[place]].op->index].digest, areNamed ? place : 0);
            state.below = 0;
        }
        sorted_.assign(nodes.begin(), nodes.end());
        std::ranges::sort(sorted_, {}, [&](NodeId node) { return states_[node.index].rank; });
        for (const NodeId node : sorted_) {
            Digest inputs = 0;
            forEachEdgeInto(node,
                            [&](const State& from, Digest edge) { inputs += digestOf(from.above, edge); });
            states_[node.index].above = digestOf(states_[node.index].above, inputs);
        }
        // What lies above a node does not tell a shared producer from two equal ones.
        Digest whole = 0;
        for (const NodeId node : std::views::reverse(sorted_)) {
            const Digest own = digestOf(states_[node.index].above, states_[node.index].below);
            forEachEdgeInto(node, [&](State& from, Digest edge) { from.below += digestOf(own, edge); });
            whole += own;
        }
        return whole;
    }

private:
    struct OfOperator {
        Digest digest = 0;
        bool commutes = false;
    };

    struct State {
        /// Producers have lower ones.
        std::uint32_t rank = 0;
        /// The last call of ofNodes() that had this node.
        std::uint32_t turn = 0;
        Digest above = 0;
        Digest below = 0;
    };

    template <typename Visit>
    void forEachEdgeInto(NodeId id, const Visit& visit) {
        const Node& node = model_[id];
        for (std::size_t slot = 0; slot < node.inputs.size(); ++slot) {
            const NodeId producer = node.inputs[slot] ? model_[node.inputs[slot]].producer : NodeId();
            if (producer && states_[producer.index].turn == turn_)
                visit(states_[producer.index], digestOf(operators_[node.op->index].commutes ? 0 : slot,
                                                        model_[node.inputs[slot]].outputIndex));
        }
    }

    const Model& model_;
    std::vector<OfOperator> operators_;
    std::vector<State> states_;
    std::vector<NodeId> sorted_;
    std::uint32_t turn_ = 0;
};

using CountsByType = std::map<std::string_view, std::size_t>;

CountsByType countsByType(const Model& model, std::span<const NodeId> nodes) {
    CountsByType counts;
    for (const NodeId node : nodes)
        ++counts[model[node].type()];
    return counts;
}

/// The types of which `these` have more than `those`: "a Cast", "2 Mul nodes".
std::vector<std::string> surplusOf(const CountsByType& these, const CountsByType& those, bool saysMore) {
    std::vector<std::string> phrases;
    for (const auto& [type, count] : these) {
        const std::size_t had = those.contains(type) ? those.at(type) : 0;
        const bool isMore = saysMore && had > 0;
        if (count == had + 1)
            phrases.push_back(isMore ? "another " + printable(type) : withArticle(printable(type)));
        else if (count > had)
            phrases.push_back(fmt::format("{} {}{} nodes", groupedDigits(count - had), isMore ? "more " : "",
                                          printable(type)));
    }
    return phrases;
}

/// Empty if both have the same types.
std::string typeDifference(const Model& model, std::span<const NodeId> usual, std::span<const NodeId> odd) {
    constexpr std::size_t mostNamed = 4;
    const CountsByType usualTypes = countsByType(model, usual);
    const CountsByType oddTypes = countsByType(model, odd);
    const std::vector<std::string> extra = surplusOf(oddTypes, usualTypes, true);
    const std::vector<std::string> lacking = surplusOf(usualTypes, oddTypes, false);
    if (extra.size() + lacking.size() > mostNamed)
        return odd.size() == usual.size()
                   ? "with other operators"
                   : fmt::format("with {} instead of {}", counted(odd.size(), "node"), usual.size());
    if (extra.empty())
        return lacking.empty() ? "" : fmt::format("lacking {}", fmt::join(lacking, " and "));
    return fmt::format("with {}{}{}", fmt::join(extra, " and "), lacking.empty() ? "" : " instead of ",
                       fmt::join(lacking, " and "));
}

/// `differenceOf` compares a member of the first group with one of another.
template <typename DigestAt, typename DifferenceOf>
Result<AlikeGroups> gatherBy(std::size_t count, const DigestAt& digestAt, const DifferenceOf& differenceOf,
                             const Control& control) {
    AlikeGroups groups;
    std::unordered_map<Digest, std::size_t> places;
    for (std::size_t member = 0; member < count; ++member) {
        if (control.stopped())
            return cancelled();
        const auto [entry, isNew] = places.try_emplace(digestAt(member), groups.size());
        (isNew ? groups.emplace_back() : groups[entry->second]).members.push_back(member);
    }
    std::ranges::stable_sort(groups, std::greater<>(),
                             [](const AlikeGroup& group) { return group.members.size(); });
    std::map<std::string, std::size_t> uses;
    for (std::size_t place = 1; place < groups.size(); ++place) {
        if (control.stopped())
            return cancelled();
        std::string& difference = groups[place].difference;
        difference = differenceOf(groups.front().members.front(), groups[place].members.front());
        if (const std::size_t use = ++uses[difference]; use > 1)
            difference += fmt::format(" [{}]", use);
    }
    return groups;
}

} // namespace

std::string AlikeGroup::text() const {
    if (difference.empty())
        return members.size() > 1 ? groupedDigits(members.size()) + " alike"
                                  : fmt::format("1 like #{}", members.front() + 1);
    return groupedDigits(members.size()) + ' ' + difference;
}

Result<AlikeGroups> gatherMatches(const Answer& answer, const Control& control) {
    if (answer.matches() == nullptr)
        return AlikeGroups();
    const std::vector<Match>& list = answer.matches()->list;
    StructureDigests digests(answer.model());
    return gatherBy(
        list.size(),
        [&](std::size_t match) {
            return digests.ofNodes(list[match].nodes, answer.kind() == QueryKind::Graph);
        },
        [&](std::size_t usual, std::size_t odd) -> std::string {
            if (list[odd].cells.size() != list[usual].cells.size())
                return fmt::format("with {} instead of {}", counted(list[odd].cells.size(), "cell"),
                                   list[usual].cells.size());
            const std::string types = typeDifference(answer.model(), list[usual].nodes, list[odd].nodes);
            return types.empty() ? "wired differently" : types;
        },
        control);
}

Result<ListedPaths> listPaths(const PathIndex& index, const Control& control) {
    constexpr std::size_t mostNodes = 500'000;
    ListedPaths listed;
    std::size_t nodes = 0;
    const auto take = [&](const Path& path) {
        listed.paths.push_back(path);
        nodes += path.size();
        return listed.paths.size() < mostListedPaths && nodes < mostNodes;
    };
    return index.forEach(0, take, control).map([&] {
        listed.areAll = index.count() == listed.paths.size();
        return std::move(listed);
    });
}

Result<AlikeGroups> gatherPaths(const Model& model, const ListedPaths& listed, const Control& control) {
    if (!listed.areAll)
        return AlikeGroups();
    const StructureDigests digests(model);
    return gatherBy(
        listed.paths.size(), [&](std::size_t path) { return digests.ofPath(listed.paths[path]); },
        [&](std::size_t usual, std::size_t odd) -> std::string {
            const std::string types = typeDifference(model, listed.paths[usual], listed.paths[odd]);
            return types.empty() ? "in another order" : types;
        },
        control);
}

std::string alikeText(const AlikeGroups& groups) {
    constexpr std::size_t mostGroups = 6;
    constexpr std::size_t mostNumbers = 4;
    if (groups.size() < 2)
        return groups.empty() || groups.front().members.size() < 2 ? "" : "all " + groups.front().text();
    std::vector<std::string> parts;
    for (const AlikeGroup& group : std::span(groups).first(std::min(groups.size(), mostGroups))) {
        parts.push_back(group.text());
        if (group.difference.empty() || group.members.size() > mostNumbers)
            continue;
        for (const std::size_t member : group.members)
            parts.back() += fmt::format("{}#{}", member == group.members.front() ? " (" : ", ", member + 1);
        parts.back() += ')';
    }
    if (groups.size() > mostGroups)
        parts.push_back("and " + counted(groups.size() - mostGroups, "more structure"));
    return fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace opscope
