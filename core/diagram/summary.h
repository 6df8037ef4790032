#pragma once

#include "core/diagram/outline.h"

#include <map>

namespace opscope {

/// What a group does, in the order in which it does it.
struct Summary {
    struct Term {
        /// "LayerNorm", "MLP with GELU"; or for a `count` above 1, what is repeated.
        std::string text;
        std::size_t count = 1;
        /// How many nodes it stands for.
        std::size_t weight = 0;
    };

    /// "embedding, 12 × (attention, LayerNorm, MLP with GELU)". Of too many terms it keeps the weightiest.
    std::string text(std::size_t mostTerms = 8) const;

    std::vector<Term> terms;
    /// How many convolutions, products and the like it has.
    std::size_t layerCount = 0;
    /// The known block that it consists of, apart from a few plain operators.
    GroupId soleBlock;
};

/// Sums up the groups of one outline, and remembers that. It is for one thread.
class Summarizer {
public:
    Summarizer(const Model& model, const Outline& outline) : model_(model), outline_(outline) {}

    const Summary& of(GroupId id);
    /// For nodes that need be no group, such as an instance of a Repeat.
    Summary of(std::span<const NodeId> nodes);

private:
    class Writer;

    const Model& model_;
    const Outline& outline_;
    std::map<GroupId, Summary> known_;
};

} // namespace opscope
