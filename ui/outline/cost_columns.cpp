#include "ui/outline/cost_columns.h"

#include <numeric>

namespace opscope {
namespace {

GraphModel::CostTable costTableOf(const Costs& costs, const Outline& outline) {
    std::vector<std::uint32_t> ownSets(outline.groupOf.size());
    std::iota(ownSets.begin(), ownSets.end(), 0);
    std::vector<std::uint32_t> groupSets;
    for (const GroupId group : outline.groupOf)
        groupSets.push_back(group.index);
    std::vector<std::uint32_t> parents;
    for (const Group& group : outline.groups)
        parents.push_back(group.parent.index);
    GraphModel::CostTable table{totalsOfSets(costs, groupSets, parents.size(), parents),
                                totalsOfSets(costs, ownSets, ownSets.size())};
    // The whole also has the weights that nothing reads.
    table.ofGroups.front() = breakdownOf(costs).all;
    return table;
}

} // namespace

CostColumns::CostColumns(Document& document) : document_(document) {
    document.activities.watch(jobs_, "Measuring", [this] {
        shown_.reset();
        isWanted_ = false;
    });
    connect(&document.revisions, &Revisions::aboutToChange, &jobs_, &JobRunner::cancel);
    connect(&document.view.jobs(), &JobRunner::busyChanged, this, &CostColumns::fillIfDue);
}

void CostColumns::setWanted(bool isWanted) {
    isWanted_ = isWanted;
    fillIfDue();
}

void CostColumns::fillIfDue() {
    const AnalysesPtr& analyses = document_.revisions.analyses();
    // The picture has the cores to itself.
    if (!isWanted_ || !analyses || analyses == shown_.lock() || document_.view.jobs().busy())
        return;
    shown_ = analyses;
    jobs_.start([this, analyses, revision = document_.revisions.current()](const Job& job) {
        if (const auto costs = analyses->costs(job.control))
            job.post([this, table = std::make_shared<const GraphModel::CostTable>(costTableOf(
                                **costs, revision->outline))] { document_.graph.setCosts(table); });
    });
}

} // namespace opscope
