#pragma once

#include "core/graph/model.h"

#include <unordered_map>
#include <unordered_set>

namespace opscope {

/// Hands out names that are not taken.
class FreshNames {
public:
    bool has(const std::string& name) const { return taken_.contains(name); }
    /// Whether it was free.
    bool reserve(const std::string& name) { return taken_.insert(name).second; }
    /// `wanted`, or that with "_2", "_3" and so on.
    std::string take(const std::string& wanted);

private:
    std::unordered_set<std::string> taken_;
    std::unordered_map<std::string, std::size_t> lastSuffix_;
};

/// With the names of all values of all graphs taken.
FreshNames namesBeside(const Model& model);

} // namespace opscope
