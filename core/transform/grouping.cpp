#include "core/transform/grouping.h"

#include "core/graph/shape_arithmetic.h"

#include <algorithm>
#include <queue>
#include <ranges>

namespace opscope {
namespace {

using Groups = std::vector<NodeGroup>;

/// The backends take turns, from `first` on, and each runs all that it can. With two backends, the better of
/// the two starts gives the fewest groups there can be. A node that `isFree` runs in any backend's turn.
Groups takeTurns(const Model& model, const Assignment& assignment, const std::vector<bool>& isFree,
                 std::size_t first) {
    const auto backendOf = [&](NodeId id, std::size_t current) {
        return isFree[id.index] ? current : assignment.backendOf[model[id].position];
    };
    const auto counts = [&](NodeId id) { return !model[id].op->isConstant; };
    std::vector<std::vector<NodeId>> ready(assignment.backends.size());
    std::vector<std::ptrdiff_t> waiting(model.mainGraph().nodes.size());
    std::size_t left = 0;
    for (const NodeId id : model.mainGraph().nodes) {
        if (!counts(id))
            continue;
        ++left;
        waiting[model[id].position] = std::ranges::count_if(model.producers[id.index], counts);
        if (waiting[model[id].position] == 0)
            ready[backendOf(id, first)].push_back(id);
    }
    Groups groups;
    for (std::size_t backend = first; left > 0; backend = (backend + 1) % ready.size()) {
        for (std::size_t next = 0; next < ready[backend].size(); ++next) {
            for (const NodeId consumer : model.consumers[ready[backend][next].index]) {
                if (counts(consumer) && --waiting[model[consumer].position] == 0)
                    ready[backendOf(consumer, backend)].push_back(consumer);
            }
        }
        left -= ready[backend].size();
        if (!ready[backend].empty())
            groups.push_back({static_cast<std::uint32_t>(backend), std::exchange(ready[backend], {})});
    }
    return groups;
}

/// For each group, the others that it reads from.
std::vector<std::vector<std::uint32_t>> suppliersOf(const Model& model, const Groups& groups) {
    std::vector<std::uint32_t> groupOf(model.mainGraph().nodes.size(), noIndex);
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
        for (const NodeId id : groups[group].nodes)
            groupOf[model[id].position] = group;
    }
    std::vector<std::vector<std::uint32_t>> suppliers(groups.size());
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
        for (const NodeId id : groups[group].nodes) {
            for (const NodeId producer : model.producers[id.index]) {
                if (const std::uint32_t from = groupOf[model[producer].position];
                    from != noIndex && from != group)
                    suppliers[group].push_back(from);
            }
        }
    }
    return suppliers;
}

Groups sorted(const Model& model, Groups groups) {
    const auto suppliers = suppliersOf(model, groups);
    std::vector<std::vector<std::uint32_t>> readers(groups.size());
    std::vector<std::size_t> waiting;
    std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> ready;
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
        waiting.push_back(suppliers[group].size());
        if (suppliers[group].empty())
            ready.push(group);
        for (const std::uint32_t supplier : suppliers[group])
            readers[supplier].push_back(group);
    }
    Groups inOrder;
    while (!ready.empty()) {
        const std::uint32_t group = ready.top();
        ready.pop();
        inOrder.push_back(std::move(groups[group]));
        for (const std::uint32_t reader : readers[group]) {
            if (--waiting[reader] == 0)
                ready.push(reader);
        }
    }
    return inOrder;
}

/// Merges each group of `backend` into the one before, unless a path leads there through another backend.
/// Those left form a chain of such paths, which no later merge breaks, so one pass for each backend is
/// enough.
Groups merged(const Model& model, Groups groups, std::uint32_t backend) {
    const auto suppliers = suppliersOf(model, groups);
    // By group: the latest group of `backend` that it is merged into, or that a path leads from to it.
    std::vector<std::uint32_t> behind(groups.size(), noIndex);
    std::uint32_t latest = noIndex;
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
        const bool isOurs = groups[group].backend == backend;
        const bool isReached =
            latest != noIndex && std::ranges::any_of(suppliers[group], [&](std::uint32_t from) {
                return behind[from] == latest && (!isOurs || groups[from].backend != backend);
            });
        if (isOurs && (isReached || latest == noIndex)) {
            latest = group;
        } else if (isOurs) {
            std::ranges::copy(std::exchange(groups[group].nodes, {}),
                              std::back_inserter(groups[latest].nodes));
        }
        if (isOurs || isReached)
            behind[group] = latest;
    }
    std::erase_if(groups, [](const NodeGroup& group) { return group.nodes.empty(); });
    return sorted(model, std::move(groups));
}

/// Gives each group its own copy of the shape arithmetic that it reads. Only the Shape of a tensor that the
/// group does not have stays where that tensor is, for its result is far smaller.
Groups withShapesAtReaders(const Model& model, const std::vector<bool>& isArithmetic, Groups groups) {
    // These stay where they are: what nothing reads, and what gives an output.
    std::set<NodeId> givers;
    for (const NodeId id : model.mainGraph().nodes) {
        if (model.consumers[id.index].empty() || std::ranges::any_of(model[id].outputs, [&](ValueId value) {
                return value && model[value].isGraphOutput;
            }))
            givers.insert(id);
    }
    // A later group decides what an earlier one has to give.
    for (NodeGroup& group : std::views::reverse(groups)) {
        std::erase_if(group.nodes, [&](NodeId id) { return isArithmetic[id.index] && !givers.contains(id); });
        const std::set<NodeId> own(group.nodes.begin(), group.nodes.end());
        std::set<NodeId> taken = own;
        std::set<ValueId> atHand;
        for (const NodeId id : group.nodes) {
            atHand.insert(model[id].inputs.begin(), model[id].inputs.end());
            atHand.insert(model[id].outputs.begin(), model[id].outputs.end());
        }
        const auto canCompute = [&](ValueId input) {
            const NodeId producer = input ? model[input].producer : NodeId();
            return !producer || model[input].isConstant || isArithmetic[producer.index] ||
                   atHand.contains(input);
        };
        for (std::size_t next = 0; next < group.nodes.size(); ++next) {
            for (const NodeId producer : model.producers[group.nodes[next].index]) {
                if (!isArithmetic[producer.index] || taken.contains(producer))
                    continue;
                if (!std::ranges::all_of(model[producer].inputs, canCompute)) {
                    givers.insert(producer);
                    continue;
                }
                taken.insert(producer);
                group.nodes.push_back(producer);
                group.withheld.insert(model[producer].outputs.begin(), model[producer].outputs.end());
            }
        }
    }
    std::set<ValueId> wanted(model.mainGraph().outputs.begin(), model.mainGraph().outputs.end());
    for (NodeGroup& group : std::views::reverse(groups)) {
        const std::set<ValueId> copied = group.withheld;
        for (const NodeId id : group.nodes) {
            for (const ValueId output : model[id].outputs) {
                if (output && wanted.contains(output) && !copied.contains(output))
                    group.gives.push_back(output);
                if (output && (wanted.contains(output) || !model.uses[output.index].empty()))
                    group.withheld.insert(output);
            }
        }
        for (const NodeId id : group.nodes)
            std::ranges::copy_if(model[id].inputs, std::inserter(wanted, wanted.end()),
                                 [&](ValueId value) { return !group.withheld.contains(value); });
    }
    std::erase_if(groups, [](const NodeGroup& group) { return group.nodes.empty(); });
    return groups;
}

} // namespace

std::vector<NodeGroup> groupByBackend(const Model& model, const Assignment& assignment) {
    constexpr std::size_t mostStarts = 4;
    const std::vector<bool> isFree = assignment.keepsShapesWithReaders
                                         ? findShapeArithmetic(model, true)
                                         : std::vector<bool>(model.nodes.size());
    Groups best;
    for (std::size_t first = 0; first < std::min(assignment.backends.size(), mostStarts); ++first) {
        Groups groups = takeTurns(model, assignment, isFree, first);
        for (std::uint32_t backend = 0; backend < assignment.backends.size(); ++backend) {
            if (std::ranges::count(groups, backend, &NodeGroup::backend) > 1)
                groups = merged(model, std::move(groups), backend);
        }
        if (first == 0 || groups.size() < best.size())
            best = std::move(groups);
    }
    return assignment.keepsShapesWithReaders ? withShapesAtReaders(model, isFree, std::move(best)) : best;
}

} // namespace opscope
