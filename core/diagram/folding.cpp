#include "core/diagram/folding.h"

#include <algorithm>
#include <map>

namespace opscope {
namespace {

/// A graph of up to so many operators, not counting Constant nodes, is first shown unfolded.
constexpr std::uint32_t largestFlatGraph = 400;
constexpr std::size_t mostInitialBoxes = 24;
constexpr std::uint32_t longRun = 16;

std::size_t boxesWhenOpen(const Outline& outline, const Group& group) {
    std::size_t boxes = group.operatorCount + group.children.size();
    for (const GroupId child : group.children)
        boxes -= outline[child].operatorCount;
    return boxes;
}

bool holdsRun(const Outline& outline, const Group& group) {
    return std::ranges::any_of(group.children,
                               [&](GroupId child) { return static_cast<bool>(outline[child].previous); });
}

/// A layer that differs a little from the run beside it looks best closed like them.
bool isOddLayer(const Outline& outline, const Group& group) {
    return group.operatorCount * 2 < outline[group.parent].operatorCount &&
           holdsRun(outline, outline[group.parent]);
}

/// Opens the groups that mostly hold other groups, level after level, while the picture stays small. A stack
/// of layers near the top always opens: it is what the model is about.
void openTopLevels(const Outline& outline, GroupId root, Folding& folding) {
    std::size_t boxes = 1;
    for (std::vector<GroupId> level{root}; !level.empty();) {
        std::map<GroupId, std::vector<GroupId>> twinSets;
        for (const GroupId id : level)
            twinSets[outline[id].firstTwin].push_back(id);
        level.clear();
        for (const auto& [first, twins] : twinSets) {
            const Group& group = outline[twins.front()];
            const std::size_t added = twins.size() * (boxesWhenOpen(outline, group) - 1);
            const bool holdsModules = twins.size() == 1 && added <= 2 * group.children.size();
            const bool fits =
                boxes + added <= mostInitialBoxes || (holdsRun(outline, group) && group.depth <= 2);
            if (!outline.wrapsGraph(group.id) && (!holdsModules || !fits || isOddLayer(outline, group)))
                continue;
            boxes += added;
            for (const GroupId id : twins) {
                folding.set(id, outline.wrapsGraph(group.id) ? Fold::Flat : Fold::Open);
                level.insert(level.end(), outline[id].children.begin(), outline[id].children.end());
            }
        }
    }
}

} // namespace

Folding Folding::initial(const Model& model, const Outline& outline) {
    Folding folding;
    const auto isLarge = [&](GraphId graph) {
        return outline[Outline::rootOf(graph)].operatorCount > largestFlatGraph;
    };
    for (const Group& group : outline.groups) {
        if (!isLarge(group.graph))
            continue;
        folding.set(group.id, Fold::Closed);
        folding.stacksRuns =
            folding.stacksRuns || (group.previous && !group.isNestedRepeat() && group.twinCount > longRun);
    }
    for (const Graph& graph : model.graphs) {
        if (isLarge(graph.id))
            openTopLevels(outline, Outline::rootOf(graph.id), folding);
    }
    return folding;
}

Folding Folding::toDepth(const Outline& outline, std::uint32_t depth) {
    Folding folding;
    std::vector<std::uint32_t> levels(outline.groups.size());
    for (const GroupId id : outline.downward()) {
        if (outline.wrapsGraph(id))
            continue;
        const Group& group = outline[id];
        const std::uint32_t level = levels[group.parent.index] + 1;
        const bool isFlat = group.isNestedRepeat() && (level <= depth || !group.children.empty());
        levels[id.index] = level - (isFlat ? 1 : 0);
        if (!isFlat)
            folding.set(id, level <= depth ? Fold::Open : Fold::Closed);
    }
    return folding;
}

void Folding::closeBlocks(const Outline& outline, const Outline& modules) {
    for (const Group& group : std::span(outline.groups).subspan(modules.groups.size())) {
        set(group.id, Fold::Closed);
        // A module that is nothing but the block would only hide it.
        if (modules.has(group.parent) && outline[group.parent].dataCount == group.dataCount)
            set(group.parent, Fold::Flat);
    }
}

void Folding::closeRepeats(const Outline& outline) {
    for (const Group& group : outline.groups) {
        if (group.isMainRepeat) {
            openWayTo(outline, group.parent);
            set(group.id, Fold::Closed);
        }
    }
    stacksRuns = true;
}

void Folding::keepOnly(const Outline& outline) {
    folds_.resize(std::min(folds_.size(), outline.groups.size()));
}

void Folding::set(GroupId group, Fold fold) {
    folds_.resize(std::max<std::size_t>(folds_.size(), group.index + 1), Fold::Flat);
    folds_[group.index] = fold;
}

void Folding::openWayTo(const Outline& outline, GroupId group) {
    for (; group; group = outline[group].parent) {
        if ((*this)[group] == Fold::Closed)
            set(group, outline[group].isNestedRepeat() ? Fold::Flat : Fold::Open);
    }
}

} // namespace opscope
