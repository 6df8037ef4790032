#pragma once

#include "core/graph/model.h"

#include <unordered_map>

namespace opscope {

/// One entry for each prefix of a module scope, with the nodes that exporters misplace put where they belong.
/// It points into the model.
class ScopeTrie {
public:
    struct Entry {
        std::uint32_t parent = noIndex;
        std::uint32_t depth = 0;
        std::string_view name;
        /// With those of its children, and without Constant nodes.
        std::uint32_t operatorCount = 0;
    };

    explicit ScopeTrie(const Model& model);

    /// A parent comes before its children. The first are the graphs' own, at the graphs' indices.
    std::vector<Entry> entries;
    /// By node index.
    std::vector<std::uint32_t> entryOf;

private:
    std::uint32_t entryFor(std::string_view scope);
    /// If either is noIndex, this gives the other.
    std::uint32_t commonAncestor(std::uint32_t a, std::uint32_t b) const;
    std::uint32_t childToward(std::uint32_t ancestor, std::uint32_t entry) const;
    void adoptUnscoped(const Graph& graph);
    void hoistShared(const Graph& graph);
    void countOperators();

    const Model& model_;
    /// Of the graph being read.
    std::unordered_map<std::string_view, std::uint32_t> byScope_;
};

/// Whether two names differ at most in their digits, as "layers.9" and "layers.10" do.
bool areNumberedAlike(std::string_view one, std::string_view other);

} // namespace opscope
