#pragma once

#include "core/analysis/datum.h"
#include "core/analysis/fields.h"

#include <variant>

namespace opscope {

/// What a field yields, as a table shows it.
struct FieldCell {
    /// Unknown comes first, then numbers, then texts.
    using SortKey = std::variant<std::monostate, double, std::string>;

    /// Printable; "unknown" for what is, and a dash for what is not there.
    std::string text;
    /// Texts sort whatever their letter case, and with "layers.2" before "layers.10".
    SortKey sortKey;
};

/// A float32 by its shortest digits, so that 1e-05 does not become 9.999999747378752e-06.
double withShortestDigits(double real);

/// A number is written as `quantity` writes it, if there is one. Long lists are cut short.
FieldCell cellOf(const Model& model, const Datum& datum, Scratch& scratch,
                 const Quantity* quantity = nullptr);

} // namespace opscope
