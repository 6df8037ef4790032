#pragma once

#include "core/graph/model.h"

#include <map>
#include <set>

namespace opscope {

/// The words that make sense in a query about one model.
struct Vocabulary {
    struct Type {
        /// As a query spells it.
        std::string spelling;
        std::size_t nodeCount = 0;
        std::set<std::string> attributes;
    };

    /// Most frequent first.
    std::vector<Type> types;
    std::set<std::string> attributes;
    std::set<std::string> dtypes;

    /// Whatever the letter case; null if the model has no such type.
    const Type* find(std::string_view spelling) const;
};

Vocabulary vocabularyOf(const Model& model);

} // namespace opscope
