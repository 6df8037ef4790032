#include "core/diagram/stretches.h"

#include "core/base/text.h"
#include "core/diagram/box_names.h"
#include "core/diagram/summary.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace opscope {
namespace {

constexpr std::size_t fewestLoose = 10;
constexpr std::size_t fewestMinor = 4;
constexpr std::size_t mostBoxesInGroup = 14;
constexpr std::size_t mostStretches = 6;

/// One box of an open group: a node, or a child with the rest of its run.
struct Member {
    NodeId node;
    std::vector<GroupId> groups;
    std::uint32_t end = 0;
    /// It has no layer, and no name of a module either.
    bool isMinor = false;
};

class Stretcher {
public:
    /// `before` is what `outline` is a copy of.
    Stretcher(const Model& model, const Outline& before, Outline& outline, std::size_t mostAtTop)
        : model_(model),
          outline_(outline),
          mostAtTop_(mostAtTop),
          summaries_(model, before),
          memberOf_(model.nodes.size(), noIndex) {}

    void divide(GroupId id) {
        std::vector<Member> members = membersOf(id);
        members = withMinorGathered(id, members);
        for (const Member& member : members) {
            for (const GroupId child : std::span(member.groups).first(member.groups.empty() ? 0 : 1)) {
                if (outline_[child].kind != Group::Kind::Block &&
                    outline_[child].kind != Group::Kind::Stretch)
                    divide(child);
            }
        }
        split(id, members);
    }

    bool isMinor(const Group& group) {
        return (group.kind == Group::Kind::Repeat || group.isLoose) &&
               summaries_.of(group.id).layerCount == 0;
    }

private:
    std::vector<Member> membersOf(GroupId id) {
        std::vector<Member> members;
        std::map<GroupId, std::size_t> runs;
        for (const GroupId child : outline_[id].children) {
            if (outline_[child].dataCount == 0)
                continue;
            const auto run = runs.find(outline_[child].previous);
            const std::size_t place = runs[child] = run == runs.end() ? members.size() : run->second;
            members.resize(std::max(members.size(), place + 1));
            members[place].groups.push_back(child);
            members[place].end = outline_[child].end;
            members[place].isMinor = isMinor(outline_[child]);
        }
        const NodeTraits& traits = outline_.traits;
        for (const NodeId node : outline_[id].nodes) {
            if (traits.isInOverview(node))
                members.push_back(
                    {node, {}, traits.order[node.index], summaries_.of({&node, 1}).layerCount == 0});
        }
        std::ranges::sort(members, {}, &Member::end);
        return members;
    }

    Member gather(GroupId parent, std::span<const Member> members) {
        const GroupId id = outline_.add(parent, {.kind = Group::Kind::Stretch});
        for (const Member& member : members) {
            if (member.node) {
                outline_.groupOf[member.node.index] = id;
                outline_.groups[id.index].nodes.push_back(member.node);
            }
            for (const GroupId child : member.groups) {
                outline_.groups[child.index].parent = id;
                outline_.groups[id.index].children.push_back(child);
            }
        }
        split(id, members);
        return {{}, {id}, members.back().end};
    }

    std::vector<Member> withMinorGathered(GroupId id, std::span<const Member> members) {
        std::vector<Member> gathered;
        for (auto first = members.begin(); first != members.end();) {
            const auto end = std::find_if_not(first, members.end(), std::mem_fn(&Member::isMinor));
            if (const std::span minor(first, end);
                minor.size() >= fewestMinor && minor.size() < members.size()) {
                gathered.push_back(gather(id, minor));
                first = end;
            } else {
                gathered.push_back(*first++);
            }
        }
        return gathered;
    }

    /// By member: how many values pass from those before it to it or later ones.
    std::vector<int> crossingsOf(std::span<const Member> members) {
        std::vector<NodeId> nodes;
        for (std::uint32_t place = 0; place < members.size(); ++place) {
            const std::size_t first = nodes.size();
            if (members[place].node)
                nodes.push_back(members[place].node);
            for (const GroupId child : members[place].groups)
                std::ranges::copy(outline_.nodesIn(child), std::back_inserter(nodes));
            for (const NodeId node : std::span(nodes).subspan(first))
                memberOf_[node.index] = outline_.traits.isData(node) ? place : noIndex;
        }
        std::vector<int> crossings(members.size() + 1);
        for (const NodeId node : nodes) {
            const std::uint32_t from = memberOf_[node.index];
            std::uint32_t last = from;
            for (const NodeId consumer : model_.consumers[node.index]) {
                if (memberOf_[consumer.index] != noIndex)
                    last = std::max(last, memberOf_[consumer.index]);
            }
            if (from != noIndex) {
                ++crossings[from + 1];
                --crossings[last + 1];
            }
        }
        for (const NodeId node : nodes)
            memberOf_[node.index] = noIndex;
        std::partial_sum(crossings.begin(), crossings.end(), crossings.begin());
        return crossings;
    }

    /// Into parts of about one length, cut where few values cross.
    void split(GroupId id, std::span<const Member> members) {
        GroupId owner = id;
        while (outline_[owner].kind == Group::Kind::Stretch)
            owner = outline_[owner].parent;
        const std::size_t mostBoxes = outline_.wrapsGraph(owner) ? mostAtTop_ : mostBoxesInGroup;
        if (members.size() <= mostBoxes)
            return;
        const std::vector<int> crossings = crossingsOf(members);
        const std::size_t parts = std::clamp(members.size() / mostStretches + 1, std::size_t{2},
                                             std::min(mostStretches, mostBoxes));
        const std::size_t slack = members.size() / parts / 3;
        for (std::size_t part = 1, first = 0; part <= parts; ++part) {
            const std::size_t even = members.size() * part / parts;
            std::size_t end = even;
            for (std::size_t step = 1; part < parts && step <= slack; ++step)
                end = std::ranges::min({end, even - step, even + step}, {},
                                       [&](std::size_t cut) { return crossings[cut]; });
            gather(id, members.subspan(first, end - first));
            first = end;
        }
    }

    const Model& model_;
    Outline& outline_;
    std::size_t mostAtTop_;
    Summarizer summaries_;
    /// By node index, while crossings are counted.
    std::vector<std::uint32_t> memberOf_;
};

/// By its modules, if they are most of it.
std::string nameOfStretch(const Outline& outline, const Group& stretch,
                          const std::function<bool(const Group&)>& isMinor) {
    std::vector<const Group*> modules;
    std::uint32_t held = 0;
    for (std::vector<GroupId> open{stretch.id}; !open.empty();) {
        const Group& group = outline[open.back()];
        open.pop_back();
        if (group.kind == Group::Kind::Stretch)
            std::ranges::reverse_copy(group.children, std::back_inserter(open));
        else if (group.kind != Group::Kind::Block && !group.isLoose && !isMinor(group))
            held += modules.emplace_back(&group)->dataCount;
    }
    return modules.size() > 1 && 2 * held > stretch.dataCount
               ? rangeName(modules.front()->name, modules.back()->name)
               : counted(stretch.operatorCount, "operator");
}

} // namespace

// A stretch of the sorted order can close no cycle.
void gatherLooseOperators(const Model& model, Outline& outline) {
    const std::size_t before = outline.groups.size();
    std::vector<NodeId> stretch;
    for (const Graph& graph : model.graphs) {
        const auto finish = [&] {
            const std::size_t total = outline[Outline::rootOf(graph.id)].operatorCount;
            if (stretch.size() >= fewestLoose && 10 * stretch.size() < 9 * total) {
                const GroupId id = outline.add(outline.groupOf[stretch.front().index],
                                               {.name = "(other operators)", .isLoose = true});
                for (const NodeId node : stretch)
                    outline.groupOf[node.index] = id;
            }
            stretch.clear();
        };
        for (const NodeId id : graph.sorted) {
            if (model[id].op->isConstant)
                continue;
            if (!stretch.empty() && outline.groupOf[stretch.front().index] != outline.groupOf[id.index])
                finish();
            if (outline.wrapsGraph(outline.groupOf[id.index]))
                stretch.push_back(id);
        }
        finish();
    }
    if (outline.groups.size() == before)
        return;
    for (const Node& node : model.nodes) {
        if (node.op->isConstant && !model.consumers[node.id.index].empty())
            outline.groupOf[node.id.index] = outline.groupOf[model.consumers[node.id.index].front().index];
    }
    outline.settle(model);
}

Outline withStretches(const Model& model, GroupId root, const Outline& before, std::size_t mostAtTop) {
    Outline outline = before;
    Stretcher stretcher(model, before, outline, mostAtTop);
    stretcher.divide(root);
    if (outline.groups.size() > before.groups.size())
        outline.settle(model);
    for (Group& stretch : std::span(outline.groups).subspan(before.groups.size()))
        stretch.name =
            nameOfStretch(outline, stretch, [&](const Group& group) { return stretcher.isMinor(group); });
    return outline;
}

} // namespace opscope
