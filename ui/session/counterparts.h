#pragma once

#include "ui/session/view_session.h"

namespace opscope {

/// Finds the things of a model again in a later version of it, by their names.
class Counterparts {
public:
    Counterparts(RevisionPtr before, RevisionPtr after);

    /// The empty item if it is gone.
    Item of(const Item& item) const;
    /// Takes over from `before` what still has a meaning.
    void carryOver(const ViewSettings& before, ViewSettings& after) const;

private:
    RevisionPtr before_;
    RevisionPtr after_;
    /// By index in the earlier model.
    std::vector<GroupId> groups_;
};

} // namespace opscope
