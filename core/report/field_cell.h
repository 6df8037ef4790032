#pragma once

#include "core/analysis/analyses.h"
#include "core/analysis/fields.h"

#include <variant>

namespace opscope {

/// A field of one node as a table shows it.
struct FieldCell {
    /// Unknown comes first, then numbers, then texts.
    using SortKey = std::variant<std::monostate, double, std::string>;

    /// Printable; "unknown" for what is.
    std::string text;
    /// Texts sort whatever their letter case, and with "layers.2" before "layers.10".
    SortKey sortKey;
};

/// `field` is one of a node. This never waits, so an analysis's field is unknown until prepareField() has
/// run.
FieldCell cellOf(const Analyses& analyses, const FieldInfo& field, NodeId node);

} // namespace opscope
