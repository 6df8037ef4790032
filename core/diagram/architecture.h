#pragma once

#include "core/blocks/repeats.h"
#include "core/diagram/outline.h"

namespace opscope {

/// Which blocks a picture draws as boxes.
struct BlockChoice {
    bool known = false;
    bool repeated = false;
    /// The matches of a query; may be null.
    std::shared_ptr<const std::vector<Block>> matches;

    bool isEmpty() const { return !known && !repeated && !matches; }
    bool operator==(const BlockChoice&) const = default;
};

/// What a model is made of.
struct Architecture {
    /// Once it is stopped it finds fewer blocks, and is still sound.
    explicit Architecture(const Model& model, const Control& control = {});

    /// `modules` with the chosen blocks.
    OutlinePtr outlineWith(const Model& model, const BlockChoice& choice, const Control& control = {}) const;

    /// The outline that tells most about a group of `shown`.
    const Outline& outlineToSumUp(const Outline& shown, GroupId group) const;

    std::vector<Repeat> repeats;
    std::vector<Block> knownBlocks;
    /// The instances of outermost repeats that `modules` has no group for.
    std::vector<Block> ungroupedRepeats;
    /// The modules, and the repeated blocks that add to them.
    OutlinePtr modules;
    /// Those with the known blocks that take no run apart: what summaries and overviews are made from.
    OutlinePtr detailed;
    /// "embedding, 12 × (attention, LayerNorm, MLP with GELU)"
    std::string summary;
};

} // namespace opscope
