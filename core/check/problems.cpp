#include "core/check/problems.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace opscope {
namespace {

using Severity = Problem::Severity;

/// The first pass of Kosaraju's algorithm.
std::vector<NodeId> finishingOrder(const Model& model) {
    std::vector<NodeId> finished;
    std::vector<bool> seen(model.nodes.size());
    std::vector<std::pair<NodeId, std::size_t>> stack;
    const auto enter = [&](NodeId node) {
        if (!seen[node.index])
            stack.emplace_back(node, 0);
        seen[node.index] = true;
    };
    for (const Node& root : model.nodes) {
        for (enter(root.id); !stack.empty();) {
            auto& [node, next] = stack.back();
            if (next < model.consumers[node.index].size()) {
                enter(model.consumers[node.index][next++]);
            } else {
                finished.push_back(node);
                stack.pop_back();
            }
        }
    }
    return finished;
}

/// Gives for each node one node of its strongly connected component.
std::vector<NodeId> findCycles(const Model& model, std::vector<Problem>& problems) {
    std::vector<NodeId> leaders(model.nodes.size());
    std::vector<NodeId> order = finishingOrder(model);
    std::ranges::reverse(order);
    for (const NodeId leader : order) {
        if (leaders[leader.index])
            continue;
        leaders[leader.index] = leader;
        std::vector members{leader};
        for (std::size_t place = 0; place < members.size(); ++place) {
            for (const NodeId producer : model.producers[members[place].index]) {
                if (!leaders[producer.index]) {
                    leaders[producer.index] = leader;
                    members.push_back(producer);
                }
            }
        }
        if (members.size() > 1)
            problems.push_back({problem_code::cycle, Severity::Error,
                                "the node is on a cycle of " + counted(members.size(), "node"),
                                std::ranges::min(members)});
        else if (std::ranges::binary_search(model.producers[leader.index], leader))
            problems.push_back({problem_code::cycle, Severity::Error,
                                "the node reads its own output, which makes a cycle", leader});
    }
    return leaders;
}

void findMisplaced(const Model& model, const std::vector<NodeId>& leaders, std::vector<Problem>& problems) {
    for (const Graph& graph : model.graphs) {
        std::vector<NodeId> early;
        std::ranges::copy_if(graph.nodes, std::back_inserter(early), [&](NodeId node) {
            return std::ranges::any_of(model.producers[node.index], [&](NodeId producer) {
                return producer > node && leaders[producer.index] != leaders[node.index];
            });
        });
        if (!early.empty())
            problems.push_back(
                {problem_code::unsorted, Severity::Error,
                 "the node is stored before a node that it reads from" +
                     (early.size() > 1 ? fmt::format(", the first of {} such nodes", early.size()) : "") +
                     "; saving the model sorts them",
                 early.front()});
    }
}

void findBadValues(const Model& model, std::vector<Problem>& problems) {
    std::map<std::pair<GraphId, std::string_view>, ValueId> firsts;
    for (const Value& value : model.values) {
        const std::string name = printable(value.name);
        if (const auto [first, isNew] = firsts.try_emplace({value.graph, value.name}, value.id); !isNew) {
            const Value& earlier = model[first->second];
            const char* kind = earlier.isInitializer ? "an initializer" : "an input";
            problems.push_back({problem_code::duplicateValue, Severity::Error,
                                fmt::format("the value '{}' is defined twice; its readers get it from {}",
                                            name, earlier.producer ? model.mention(earlier.producer) : kind),
                                value.producer, value.id});
        }
        if (value.producer || value.outer || value.isInitializer || value.isGraphInput)
            continue;
        for (const Use& use : model.uses[value.id.index]) {
            problems.push_back({problem_code::undefinedValue, Severity::Error,
                                fmt::format("the node reads '{}', which nothing defines", name), use.node,
                                value.id});
        }
        if (value.isGraphOutput)
            problems.push_back({problem_code::undefinedValue,
                                Severity::Error,
                                fmt::format("nothing defines the output '{}'", name),
                                {},
                                value.id});
    }
}

void findRepeatedNames(const Model& model, std::vector<Problem>& problems) {
    std::map<std::pair<GraphId, std::string_view>, NodeId> firsts;
    for (const Node& node : model.nodes) {
        if (node.name.empty())
            continue;
        if (const auto [first, isNew] = firsts.try_emplace({node.graph, node.name}, node.id); !isNew)
            problems.push_back({problem_code::duplicateNodeName, Severity::Warning,
                                fmt::format("node {} has the same name, which a runtime may refuse",
                                            model.idText(first->second)),
                                node.id});
    }
}

} // namespace

std::vector<Problem> wiringProblems(const Model& model) {
    std::vector<Problem> problems;
    findMisplaced(model, findCycles(model, problems), problems);
    findBadValues(model, problems);
    findRepeatedNames(model, problems);
    return problems;
}

} // namespace opscope
