#pragma once

#include "core/match/subgraphs.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

/// `find` and `graph` straight from their definitions, by listing every possibility.
namespace opscope::testing {

struct Solution {
    std::map<std::string, ValueId> labels;
    std::set<NodeId> nodes;

    bool operator==(const Solution&) const = default;
};

using Solutions = std::vector<Solution>;

inline Solutions solve(const Model& model, const Pattern& pattern, ValueId value, Solution sofar);

inline void append(Solutions& all, const Solutions& more) {
    all.insert(all.end(), more.begin(), more.end());
}

inline Solutions solveInOrder(const Model& model, std::span<const Pattern> patterns,
                              std::span<const ValueId> values, const Solution& sofar) {
    if (patterns.empty())
        return values.empty() ? Solutions{sofar} : Solutions();
    Solutions all;
    if (patterns.front().kind == Pattern::Kind::Rest) {
        for (std::size_t skipped = 0; skipped <= values.size(); ++skipped)
            append(all, solveInOrder(model, patterns.subspan(1), values.subspan(skipped), sofar));
    } else if (!values.empty()) {
        for (const Solution& first : solve(model, patterns.front(), values.front(), sofar))
            append(all, solveInOrder(model, patterns.subspan(1), values.subspan(1), first));
    }
    return all;
}

inline Solutions solveOperator(const Model& model, const Pattern& pattern, ValueId value,
                               const Solution& sofar) {
    Solutions all =
        pattern.count == Pattern::Count::Once ? Solutions() : solve(model, pattern.operands[0], value, sofar);
    if (!model[value].producer)
        return all;
    const Node& node = model[model[value].producer];
    if (!pattern.types.empty() && std::ranges::count(pattern.types, node.type(), &TypeName::type) == 0)
        return all;
    Solution with = sofar;
    with.nodes.insert(node.id);
    if (pattern.count == Pattern::Count::Optional) {
        append(all, solve(model, pattern.operands[0], node.inputs[0], with));
    } else if (pattern.count == Pattern::Count::AnyNumber) {
        append(all, solveOperator(model, pattern, node.inputs[0], with));
    } else if (!pattern.listsInputs) {
        all.push_back(with);
    } else {
        const bool commutes = node.type() == "Add" || node.type() == "Sum";
        std::vector<ValueId> inputs = node.inputs;
        if (commutes)
            std::ranges::sort(inputs);
        do
            append(all, solveInOrder(model, pattern.operands, inputs, with));
        while (commutes && std::ranges::next_permutation(inputs).found);
    }
    return all;
}

inline Solutions solve(const Model& model, const Pattern& pattern, ValueId value, Solution sofar) {
    if (!pattern.label.empty() && sofar.labels.emplace(pattern.label, value).first->second != value)
        return {};
    const auto provided = [&](bool holds) { return holds ? Solutions{sofar} : Solutions(); };
    Solutions all;
    switch (pattern.kind) {
    case Pattern::Kind::Operator: return solveOperator(model, pattern, value, sofar);
    // The random models have one constant, and the random patterns one number.
    case Pattern::Kind::Number:
    case Pattern::Kind::Constant: return provided(model[value].isConstant);
    case Pattern::Kind::Input: return provided(model[value].isGraphInput);
    case Pattern::Kind::Not: return provided(solve(model, pattern.operands[0], value, sofar).empty());
    case Pattern::Kind::Either:
        for (const Pattern& alternative : pattern.operands)
            append(all, solve(model, alternative, value, sofar));
        return all;
    default: return {sofar};
    }
}

inline Solutions solutionsAt(const Model& model, const FindQuery& query, const Node& root) {
    Solutions all = solve(model, query.pattern, root.outputs[0], {});
    std::erase_if(all, [&](const Solution& solution) {
        const auto isOutside = [&](NodeId reader) { return !solution.nodes.contains(reader); };
        return query.contained && std::ranges::any_of(solution.nodes, [&](NodeId node) {
                   return node != root.id && (model[model[node].outputs[0]].isGraphOutput ||
                                              std::ranges::any_of(model.consumers[node.index], isOutside));
               });
    });
    return all;
}

inline bool satisfies(const Model& model, const GraphRules& rules, const std::vector<NodeId>& nodes) {
    const auto has = [](const auto& range, NodeId node) { return std::ranges::count(range, node) > 0; };
    return std::ranges::all_of(rules.edges, [&](const GraphQuery::Edge& edge) {
        std::vector<NodeId> sources;
        for (const GraphQuery::Edge& other : rules.edges) {
            if (other.to == edge.to)
                sources.push_back(nodes[other.from]);
        }
        const std::span<const NodeId> consumers = model.consumers[nodes[edge.from].index];
        const std::span<const NodeId> producers = model.producers[nodes[edge.to].index];
        return has(consumers, nodes[edge.to]) &&
               (!rules.exclusive ||
                (std::ranges::all_of(consumers, [&](NodeId node) { return has(nodes, node); }) &&
                 std::ranges::all_of(producers, [&](NodeId node) { return has(sources, node); })));
    });
}

inline std::vector<std::vector<NodeId>> assignmentsOf(const Model& model, const GraphRules& rules) {
    std::vector<std::vector<NodeId>> all{{}};
    for (const GraphRules::Vertex& vertex : rules.vertices) {
        for (const std::vector<NodeId>& partial : std::exchange(all, {})) {
            for (const Node& node : model.nodes) {
                if (vertex.accepts(node) && std::ranges::count(partial, node.id) == 0)
                    all.emplace_back(partial).push_back(node.id);
            }
        }
    }
    std::erase_if(all, [&](const std::vector<NodeId>& nodes) { return !satisfies(model, rules, nodes); });
    return all;
}

} // namespace opscope::testing
