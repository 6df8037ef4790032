#pragma once

#include "core/graph/model.h"

#include <span>
#include <string_view>

namespace opscope {

/// Operator types that have something in common, in any domain.
struct OperatorClass {
    /// The field that tests for it.
    std::string_view field;
    /// What the type picker calls it; empty if that does not offer it.
    std::string_view name;
    std::span<const std::string_view> types;

    bool has(const Operator& op) const;
};

std::span<const OperatorClass> operatorClasses();

/// Null if the field tests for no class.
const OperatorClass* classOfField(std::string_view field);

/// Whether the order of its inputs does not matter.
bool isCommutative(const Operator& op);

/// Whether a tensor passes between two neighbours, in either direction, and not only a shape, an index or an
/// axis.
bool carriesData(const Model& model, const std::vector<bool>& isShapeArithmetic, const Node& one,
                 const Node& other);

} // namespace opscope
