#pragma once

#include "core/explain/inquiry.h"
#include "core/match/compiled_pattern.h"

/// Operators that do in one node what a query spells out in several.
namespace opscope {

/// Tells which nodes are the fused form of a pattern, or of one of its parts.
class FusedForms {
public:
    /// "Gelu is already fused: it computes a GELU in one operator"; empty if `node` is no fused form of
    /// `part`.
    std::string sentenceFor(const PatternPart& part, const Node& node);
    /// The same for a query that has a node for each of `predicates`.
    static std::string sentenceFor(std::span<const Expr* const> predicates, const Node& node);

    struct Spelling;

private:
    /// A bit for each subset of a spelling's needed types: whether the part can be laid out with just those.
    using Coverage = std::uint32_t;

    Coverage coverageOf(const PatternPart& part, const Spelling& spelling);

    std::map<std::pair<const PatternPart*, const Spelling*>, Coverage> known_;
};

/// Whether the query names the node's type, and so has its own idea of that operator.
bool namesTypeOf(const Query& query, const Node& node);

/// Adds a suspect for each node outside the answer for which `sentenceFor` has something to say.
void suspectFusedNodes(Inquiry& inquiry, const std::function<std::string(const Node&)>& sentenceFor);

} // namespace opscope
