#include "core/diagram/repeat_groups.h"

#include "core/diagram/box_names.h"
#include "core/diagram/scope_trie.h"

#include <algorithm>
#include <map>

namespace opscope {
namespace {

/// Within a module or a block, fewer instances than this read better as they are.
constexpr std::size_t fewestNested = 4;

/// How an instance lies among the groups.
struct Seat {
    /// The innermost group that holds its work on data.
    GroupId home;
    /// It is that group, or nearly.
    bool fillsHome = false;
    bool cutsAGroup = false;
    /// Such as a pair of layers that take turns.
    bool isAllModules = false;
    /// The children of its home that it takes in.
    std::vector<GroupId> taken;
};

class RepeatGrouper {
public:
    RepeatGrouper(const Model& model, Outline& outline)
        : model_(model), outline_(outline), isRepeated_(model.nodes.size()) {}

    void add(const Repeat& repeat) {
        std::vector<bool> isOutermost;
        std::vector<Seat> seats;
        std::map<GroupId, std::size_t> guests;
        for (const std::vector<NodeId>& instance : repeat.instances) {
            isOutermost.push_back(!isRepeated_[instance.front().index]);
            const Seat& seat = seats.emplace_back(seatOf(instance));
            guests[seat.home] += seat.fillsHome || seat.cutsAGroup ? 0 : 1;
            for (const NodeId id : instance)
                isRepeated_[id.index] = true;
        }
        const bool hasSeveralOutermost = std::ranges::count(isOutermost, true) > 1;
        for (std::size_t place = 0; place < seats.size(); ++place) {
            const bool isMain = hasSeveralOutermost && isOutermost[place];
            const Seat& seat = seats[place];
            if (!seat.home)
                continue;
            const std::size_t fewest =
                seat.isAllModules || (isMain && outline_.wrapsGraph(seat.home)) ? 2 : fewestNested;
            GroupId group = seat.fillsHome ? seat.home : GroupId();
            if (!group && !seat.cutsAGroup && guests[seat.home] >= fewest &&
                repeat.instances[place].size() > 1)
                group = addGroup(seat, repeat.instances[place]);
            if (group && isMain)
                outline_.groups[group.index].isMainRepeat = true;
            else if (isMain && repeat.instances[place].size() > 1)
                unseated.push_back({"block " + std::to_string(unseated.size() + 1),
                                    {},
                                    BlockRole::Repetition,
                                    repeat.instances[place]});
        }
    }

    void nameGroups() {
        for (const Group& parent : outline_.groups) {
            for (std::size_t number = 0; const GroupId id : parent.children) {
                if (Group& group = outline_.groups[id.index]; group.kind == Group::Kind::Repeat)
                    group.name = nameOf(group, ++number);
            }
        }
    }

    std::vector<Block> unseated;

private:
    /// After the modules that are all or most of it, if there are such.
    std::string nameOf(const Group& group, std::size_t number) const {
        const auto isModule = [&](GroupId child) { return outline_[child].kind == Group::Kind::Module; };
        const auto isData = [&](NodeId id) { return outline_.traits.isData(id); };
        if (std::ranges::none_of(group.nodes, isData) && std::ranges::all_of(group.children, isModule))
            return rangeName(outline_[group.children.front()].name, outline_[group.children.back()].name);
        const auto main = std::ranges::find_if(group.children, [&](GroupId child) {
            return isModule(child) && 2 * outline_[child].dataCount > group.dataCount;
        });
        return main != group.children.end() ? outline_[*main].name : "block " + std::to_string(number);
    }

    Seat seatOf(const std::vector<NodeId>& instance) const {
        Seat seat;
        std::vector<GroupId> groups;
        for (const NodeId id : instance) {
            if (outline_.traits.isData(id))
                seat.home = outline_.commonGroup(seat.home, groups.emplace_back(outline_.groupOf[id.index]));
        }
        if (!seat.home)
            return seat;
        seat.fillsHome = outline_[seat.home].parent && 5 * groups.size() >= 4 * outline_[seat.home].dataCount;
        if (seat.fillsHome)
            return seat;
        std::map<GroupId, std::uint32_t> counts;
        for (const GroupId group : groups) {
            if (group != seat.home)
                ++counts[outline_.childToward(seat.home, group)];
        }
        seat.isAllModules = std::ranges::count(groups, seat.home) == 0;
        for (const auto& [child, count] : counts) {
            seat.isAllModules = seat.isAllModules &&
                                areNumberedAlike(outline_[child].name, outline_[counts.begin()->first].name);
            seat.taken.push_back(child);
            seat.cutsAGroup = seat.cutsAGroup || count < outline_[child].dataCount;
        }
        return seat;
    }

    GroupId addGroup(const Seat& seat, const std::vector<NodeId>& instance) {
        Group group{.kind = Group::Kind::Repeat};
        std::ranges::copy_if(instance, std::back_inserter(group.lineup),
                             [&](NodeId id) { return outline_.traits.isData(id); });
        group.dataCount = nextIndex(group.lineup);
        const GroupId id = outline_.add(seat.home, std::move(group));
        for (const GroupId child : seat.taken) {
            outline_.groups[child.index].parent = id;
            for (const GroupId inner : outline_.groupsIn(child))
                ++outline_.groups[inner.index].depth;
        }
        const auto move = [&](NodeId node) {
            if (outline_.groupOf[node.index] == seat.home)
                outline_.groupOf[node.index] = id;
        };
        for (const NodeId node : instance) {
            move(node);
            for (const NodeId producer : model_.producers[node.index]) {
                if (model_[producer].op->isConstant)
                    move(producer);
            }
        }
        return id;
    }

    const Model& model_;
    Outline& outline_;
    std::vector<bool> isRepeated_;
};

} // namespace

std::vector<Block> addRepeatGroups(const Model& model, std::span<const Repeat> repeats, Outline& outline) {
    const std::size_t modules = outline.groups.size();
    RepeatGrouper grouper(model, outline);
    for (const Repeat& repeat : repeats)
        grouper.add(repeat);
    if (outline.groups.size() > modules) {
        outline.settle(model);
        grouper.nameGroups();
    }
    return std::move(grouper.unseated);
}

} // namespace opscope
