#pragma once

#include "core/base/control.h"
#include "core/graph/model.h"
#include "core/query/syntax.h"

namespace opscope {

/// What a search is to begin at.
struct SearchStarts {
    std::vector<NodeId> nodes;
    std::vector<ValueId> values;
    /// The nodes of each module, in file order.
    std::vector<std::vector<NodeId>> groups;
};

/// The text of a `search` for all that `starts` feed, or with Direction::Up for all that feeds them. Where
/// that leaves a body or a function by a way that no search takes, it begins again on the other side.
Result<std::string> writeSearch(const Model& model, const SearchStarts& starts, Direction direction,
                                const Control& control = {});

} // namespace opscope
