#include "core/diagram/overview.h"

#include "core/diagram/stretches.h"
#include "core/diagram/summary.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

namespace opscope {
namespace {

/// Each takes a layout. The count, and not the time, ends the search, so that the picture is always the same.
constexpr std::size_t mostTrials = 80;
/// More wires than this cannot be followed from one column to the next.
constexpr std::size_t mostCutWires = 3;
/// Within a layer's frame, so few boxes need no frame of their own.
constexpr std::size_t mostUnframed = 4;
/// By coarseness.
constexpr std::array<std::size_t, 4> boxesAtTop{14, 14, 6, 3};

class OverviewPlanner {
public:
    OverviewPlanner(const Model& model, View view, const FitTest& fits)
        : view_(std::move(view)), outline_(*view_.outline), summaries_(model, outline_), fits_(fits) {}

    /// With `mustFit`, it gives nothing if the outermost groups alone are too much.
    Result<std::optional<View>> plan(GroupId root, bool mustFit) {
        hasLayers_ = summaries_.of(root).layerCount > 0;
        const std::vector<GroupId> groups = outline_.groupsIn(root);
        for (const GroupId id : groups) {
            if (const GroupId previous = outline_[id].previous)
                runs_.insert({previous, id});
        }
        for (const GroupId id : groups)
            view_.folding.set(id, id == root || tellsNothing(outline_[id]) ? Fold::Flat : Fold::Closed);
        offerChildren(root);
        const Result<Fit> closed = fits_(view_);
        if (!closed)
            return errorOf(closed);
        if (mustFit && !closed->fits)
            return std::nullopt;
        cutWires_ = std::max(closed->cutWires, mostCutWires);
        while (closed->fits && !waiting_.empty() && trials_ < mostTrials) {
            const GroupId id = waiting_.extract(waiting_.begin()).value().second;
            const Result<bool> opened = tryToOpen(outline_[id]);
            if (!opened)
                return errorOf(opened);
            if (*opened)
                offerChildren(id);
        }
        return std::move(view_);
    }

private:
    void offerChildren(GroupId parent) {
        std::map<GroupId, GroupId> heads;
        std::map<GroupId, std::int64_t> sizes;
        for (const GroupId id : outline_[parent].children) {
            const GroupId previous = outline_[id].previous;
            const GroupId head = heads[id] = previous ? heads[previous] : id;
            sizes[head] += outline_[id].operatorCount;
        }
        for (const auto& [head, size] : sizes) {
            if (view_.folding[head] == Fold::Flat)
                offerChildren(head);
            else if (isWorthOpening(outline_[head]))
                waiting_.emplace(-size, head);
        }
    }

    /// It is a module around one box or around everything, or it would hide a layer without giving it a name.
    bool tellsNothing(const Group& group) {
        return group.kind == Group::Kind::Module && !runs_.contains(group.id) &&
               (boxCountOf(group) == 1 || (group.isLoose && summaries_.of(group.id).layerCount > 0) ||
                outline_.wrapsGraph(group.id));
    }

    /// Blocks say more than their operators do, and the making of a mask is no part of an architecture.
    bool isWorthOpening(const Group& group) {
        const Summary& summary = summaries_.of(group.id);
        return group.kind != Group::Kind::Block && group.dataCount > 0 && !summary.soleBlock &&
               (summary.layerCount > 0 || !hasLayers_ ||
                (group.kind == Group::Kind::Stretch && isInRun(group)));
    }

    bool isInRun(const Group& group) const {
        return group.parent && (runs_.contains(group.parent) || isInRun(outline_[group.parent]));
    }

    std::size_t boxCountOf(const Group& group) const {
        const NodeTraits& traits = outline_.traits;
        return static_cast<std::size_t>(
            std::ranges::count_if(
                group.children,
                [&](GroupId id) { return outline_[id].dataCount > 0 && !outline_[id].previous; }) +
            std::ranges::count_if(group.nodes, [&](NodeId id) { return traits.isInOverview(id); }));
    }

    /// Whether its boxes would still say what they belong to: by their names, or by the frame of their layer.
    bool mayBeFlat(const Group& group) {
        const auto isNamed = [&](GroupId child) {
            return outline_[child].kind != Group::Kind::Block && !summaries_.of(child).soleBlock &&
                   !outline_[child].previous;
        };
        const auto named = static_cast<std::size_t>(std::ranges::count_if(group.children, isNamed));
        return !runs_.contains(group.id) && (isInRun(group) || 2 * named >= boxCountOf(group));
    }

    bool needsNoFrame(const Group& group) const {
        return group.kind == Group::Kind::Stretch ||
               (!runs_.contains(group.id) && ((isInRun(group) && boxCountOf(group) <= mostUnframed) ||
                                              group.name == outline_[group.parent].name));
    }

    /// A frame cannot be wrapped into columns, so it may be left out to make room.
    std::vector<Folding> waysToOpen(const Group& group) {
        std::vector<Folding> ways{view_.folding};
        ways.front().set(group.id, needsNoFrame(group) ? Fold::Flat : Fold::Open);
        Folding loose = ways.front();
        std::vector<GroupId> framed;
        for (GroupId outer = group.id; outer; outer = outline_[outer].parent)
            framed.push_back(outer);
        // From the outermost in: only what lies in no frame can be wrapped.
        for (const GroupId id : std::views::reverse(framed)) {
            if (loose[id] != Fold::Open || !mayBeFlat(outline_[id]))
                continue;
            loose.set(id, Fold::Flat);
            ways.push_back(loose);
        }
        return ways;
    }

    Result<bool> tryToOpen(const Group& group) {
        View tried = view_;
        for (Folding& folding : waysToOpen(group)) {
            tried.folding = std::move(folding);
            ++trials_;
            const Result<Fit> fit = fits_(tried);
            if (!fit)
                return errorOf(fit);
            if (fit->fits && fit->cutWires <= cutWires_) {
                view_ = std::move(tried);
                cutWires_ = std::max(fit->cutWires, mostCutWires);
                return true;
            }
        }
        return false;
    }

    View view_;
    const Outline& outline_;
    Summarizer summaries_;
    const FitTest& fits_;
    bool hasLayers_ = false;
    /// The largest first.
    std::set<std::pair<std::int64_t, GroupId>> waiting_;
    /// The groups that are in a run.
    std::set<GroupId> runs_;
    std::size_t trials_ = 0;
    std::size_t cutWires_ = mostCutWires;
};

} // namespace

View unplannedOverview(const Model& model, const Architecture& architecture, GroupId root, Extent page,
                       std::uint32_t coarseness) {
    coarseness = std::min<std::uint32_t>(coarseness, boxesAtTop.size() - 1);
    View view{.graph = (*architecture.detailed)[root].graph,
              .outline = std::make_shared<const Outline>(
                  withStretches(model, root, *architecture.detailed, boxesAtTop.at(coarseness))),
              .page = page,
              .coarseness = coarseness};
    view.folding.stacksRuns = true;
    if (root != Outline::rootOf(view.graph))
        view.only = view.outline->nodesIn(root);
    return view;
}

Result<View> planOverview(const Model& model, const Architecture& architecture, GroupId root, Extent page,
                          const FitTest& fits) {
    for (std::uint32_t coarseness = 0;; ++coarseness) {
        Result<std::optional<View>> planned =
            OverviewPlanner(model, unplannedOverview(model, architecture, root, page, coarseness), fits)
                .plan(root, coarseness + 1 < boxesAtTop.size());
        if (!planned)
            return errorOf(planned);
        if (*planned)
            return std::move(**planned);
    }
}

} // namespace opscope
