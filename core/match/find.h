#pragma once

#include "core/match/reading.h"
#include "core/match/step_budget.h"
#include "core/query/syntax.h"

/// `find` and `repeat`. docs/api.md has examples.
namespace opscope {

class Tracer;

struct FindOptions {
    /// Labels that are bound before matching starts.
    std::vector<std::pair<std::string, ValueId>> bound;
    /// Matched nodes whose outputs `contained` lets others read.
    std::vector<NodeId> exempt;
    /// The nodes to try as the root; by default all. Only for `find`.
    std::optional<std::vector<NodeId>> roots;
    SearchLimits limits;
    Tracer* tracer = nullptr;
    /// By default that of a rule for a query with `replace`, and otherwise none.
    std::optional<Strictness> strictness;
    /// The model's, for their sizes and for what they have worked out already. May be null.
    AnalysesPtr analyses;
};

/// A `replace` clause is not carried out.
Result<Matches> findMatches(const Model& model, const FindQuery& query, const FindOptions& options = {},
                            const Control& control = {});

/// The same for several queries. They take turns at each root, so a large model is fetched from memory once.
Result<std::vector<Matches>> findMatchesOfEach(const Model& model, std::span<const FindQuery* const> queries,
                                               const FindOptions& options = {}, const Control& control = {});

Result<Matches> findChains(const Model& model, const RepeatQuery& query, const FindOptions& options = {},
                           const Control& control = {});

/// A value that a match computes and that is needed outside it.
struct Leak {
    ValueId value;
    /// None for a graph output.
    NodeId reader;
};

/// The first that keeps `match` from being contained.
std::optional<Leak> firstLeak(const Model& model, const Match& match, std::span<const NodeId> exempt = {});

inline bool isContained(const Model& model, const Match& match, std::span<const NodeId> exempt = {}) {
    return !firstLeak(model, match, exempt);
}

/// The producer of `node` that has this bare type: the id that names nothing if none has, an error if two
/// have.
Result<NodeId> producerOfType(const Model& model, NodeId node, const std::string& type);

} // namespace opscope
