#pragma once

#include "app/python/calls.h"
#include "core/analysis/on_demand.h"
#include "core/match/path_index.h"

namespace opscope::python {

/// The paths of a walk. They are counted when that is first needed, which can take far longer than the walk.
class WalkPaths {
public:
    explicit WalkPaths(std::shared_ptr<const Walk> walk) : walk_(std::move(walk)) {}

    BigCount count() const { return index().count(); }

    std::vector<Path> from(const BigCount& first, std::size_t most) const {
        const PathIndex& all = index();
        return await([&](const Control& control) { return all.paths(first, most, control); });
    }

private:
    const PathIndex& index() const {
        if (!index_->ifReady()) {
            await([&](const Control& control) {
                return index_->get(control, [&] { return PathIndex::build(*walk_, control); });
            });
        }
        return *index_->ifReady();
    }

    std::shared_ptr<const Walk> walk_;
    std::shared_ptr<OnDemand<PathIndex>> index_ = std::make_shared<OnDemand<PathIndex>>();
};

} // namespace opscope::python
