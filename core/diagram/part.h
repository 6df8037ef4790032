#pragma once

#include "core/base/result.h"
#include "core/diagram/diagram.h"

/// A group or a selection, drawn alone with the values at its boundary.
namespace opscope {

/// The module with that path, or the only one whose path ends so. Dots may stand for slashes.
Result<GroupId> moduleCalled(const Outline& outline, std::string_view scope);

/// The nodes and groups among `items`, folded as in `whole`, whose groups are those of `outline`. A group
/// that is all there is to draw is opened.
Result<View> partOf(const Outline& outline, View whole, std::span<const Item> items);

} // namespace opscope
