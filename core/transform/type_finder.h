#pragma once

#include "core/base/disjoint_sets.h"
#include "core/graph/model.h"

#include <map>

namespace opscope {

/// Finds element types that inference left unknown, from what the schemas of a value's neighbours demand. It
/// never guesses.
class TypeFinder {
public:
    explicit TypeFinder(ModelPtr model) : model_(std::move(model)) {}

    const ModelPtr& model() const { return model_; }
    /// As much as is certain.
    ValueType typeOf(ValueId value);

private:
    /// What is known of values that must have one element type.
    struct Group {
        std::optional<std::vector<std::string>> allowed;
        std::string dtype;
    };

    void formGroups();

    ModelPtr model_;
    std::optional<DisjointSets> sets_;
    std::map<std::uint32_t, Group> groups_;
};

} // namespace opscope
