#pragma once

#include "core/query/pattern.h"
#include "core/transform/computed.h"

namespace opscope {

/// What a number, `tensor(...)` or `parameter(...)` in a target comes to for one match.
struct ConstantRequest {
    Computed value;
    /// Unknown unless it was given.
    ElementType dtype = ElementType::Unknown;
    std::string name;
    bool isShared = false;
};

using Evaluate = std::function<Result<std::optional<Computed>>(const Expr&)>;

/// The arguments are the value, `dtype` and `shape`, in this order or by name, and for a parameter `name` and
/// `shared`. A fault in them is an error with its range.
Result<void> checkArguments(const Target& constant);

/// Its arguments must have been checked.
Result<ConstantRequest> requestOf(const Target& constant, const Evaluate& evaluate);

} // namespace opscope
