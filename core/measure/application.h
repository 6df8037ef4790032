#pragma once

#include "core/infer/known.h"

namespace opscope {

using Sizes = std::vector<std::int64_t>;

/// Nothing unless every size is known.
std::optional<Sizes> sizesOf(const ValueType& type);
double productOf(std::span<const std::int64_t> sizes);

/// A node in one call of its function, with what is known of its inputs there.
struct Application {
    const Model& model;
    const Node& node;
    /// Outermost first.
    std::span<const NodeId> calls;
    /// Null for an empty slot.
    std::vector<const Known*> inputs;

    bool has(std::size_t slot) const { return slot < inputs.size() && inputs[slot] != nullptr; }
    std::optional<Sizes> sizes(std::size_t slot) const;
    /// Null if they are unknown.
    const std::vector<double>* elements(std::size_t slot) const;

    /// These follow references to the attributes of the calls.
    const Attribute* attribute(std::string_view name) const;
    Sizes integers(std::string_view name) const;
    std::int64_t integer(std::string_view name, std::int64_t otherwise = 0) const;
    std::string text(std::string_view name) const;
};

} // namespace opscope
