#pragma once

#include "core/diagram/folding.h"
#include "core/edit/correspondence.h"
#include "ui/render/revision.h"

namespace opscope {

/// A Correspondence between two revisions, extended to their groups.
class Counterparts {
public:
    Counterparts(RevisionPtr before, RevisionPtr after, Correspondence correspondence);

    Counterparts reversed() const { return {after_, before_, correspondence_.reversed()}; }

    const RevisionPtr& after() const { return after_; }
    GraphId of(GraphId graph) const { return correspondence_.of(graph); }
    /// The empty item if it is gone.
    Item of(const Item& item) const;
    /// Without the matches that have lost a node.
    BlockChoice of(BlockChoice blocks) const;
    /// As of(), but for a node that is gone, the one that has replaced it.
    Item successorOf(const Item& item) const;
    /// Shows each group in `after` as `before` shows its counterpart. The others stay as they are.
    void carryOver(const Folding& before, Folding& after) const;

private:
    RevisionPtr before_;
    RevisionPtr after_;
    Correspondence correspondence_;
    /// By index in the earlier outline.
    std::vector<GroupId> groups_;
};

using CounterpartsPtr = std::shared_ptr<const Counterparts>;

} // namespace opscope
