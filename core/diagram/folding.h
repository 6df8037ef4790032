#pragma once

#include "core/diagram/outline.h"

namespace opscope {

enum class Fold : std::uint8_t {
    /// Its nodes are drawn as if there were no group.
    Flat,
    /// Its nodes are drawn inside a frame.
    Open,
    /// One box stands for it.
    Closed,
};

/// How each group of an Outline is shown.
class Folding {
public:
    /// Everything flat.
    Folding() = default;

    /// A small graph flat, a large one folded to its top levels.
    static Folding initial(const Model& model, const Outline& outline);
    /// Groups open down to `depth` and closed below. One that wraps a whole graph is flat and counts for no
    /// level.
    static Folding toDepth(const Outline& outline, std::uint32_t depth);

    Fold operator[](GroupId group) const {
        return group.index < folds_.size() ? folds_[group.index] : Fold::Flat;
    }
    void set(GroupId group, Fold fold);
    /// Opens the closed groups from `group` up.
    void openWayTo(const Outline& outline, GroupId group);
    /// Closes the groups that `outline` adds to `modules`.
    void closeBlocks(const Outline& outline, const Outline& modules);
    /// Shows the outermost repeated blocks, closed and stacked.
    void closeRepeats(const Outline& outline);
    /// Forgets the groups that `outline` lacks.
    void keepOnly(const Outline& outline);

    /// Whether the closed groups of a run are one box.
    bool stacksRuns = false;

    bool operator==(const Folding&) const = default;

private:
    std::vector<Fold> folds_;
};

} // namespace opscope
