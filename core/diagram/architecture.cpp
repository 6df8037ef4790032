#include "core/diagram/architecture.h"

#include "core/blocks/known_blocks.h"
#include "core/diagram/block_groups.h"
#include "core/diagram/repeat_groups.h"
#include "core/diagram/stretches.h"
#include "core/diagram/summary.h"
#include "core/diagram/twins.h"

#include <algorithm>
#include <future>

namespace opscope {
namespace {

/// Whether it has nodes both in and outside of a group that is in a run.
bool straddlesRun(const Outline& outline, const Block& block) {
    const GroupId home = outline.homeOf(block.nodes);
    return std::ranges::any_of(block.nodes, [&](NodeId id) {
        bool isInRun = false;
        for (GroupId group = outline.groupOf[id.index]; outline.traits.isData(id) && group != home;
             group = outline[group].parent)
            isInRun = isInRun || !outline[group].lineup.empty();
        return isInRun;
    });
}

} // namespace

Architecture::Architecture(const Model& model, const Control& control) {
    // The work falls into halves of about one length, so that two cores suffice.
    std::packaged_task<Outline(const Model&)> readScopes(moduleOutline);
    std::future<Outline> scopes = readScopes.get_future();
    std::future<std::vector<Block>> known = std::async(std::launch::async, [&] {
        readScopes(model);
        return findKnownBlocks(model, control);
    });
    repeats = findRepeats(model, {control.stop}).value_or(std::vector<Repeat>());
    Outline outline = scopes.get();
    ungroupedRepeats = addRepeatGroups(model, repeats, outline);
    gatherLooseOperators(model, outline);
    markTwins(model, outline);
    modules = std::make_shared<const Outline>(std::move(outline));

    knownBlocks = known.get();
    std::vector<Block> blocks;
    std::ranges::copy_if(knownBlocks, std::back_inserter(blocks), [&](const Block& block) {
        return block.role != BlockRole::Quantization && !straddlesRun(*modules, block);
    });
    detailed = std::make_shared<const Outline>(withBlocks(model, *modules, blocks, control));
    constexpr std::size_t mostTerms = 12;
    summary = Summarizer(model, *detailed).of(Outline::rootOf(mainGraphId)).text(mostTerms);
}

const Outline& Architecture::outlineToSumUp(const Outline& shown, GroupId group) const {
    if (!modules->has(group))
        return shown; // NOLINT(bugprone-return-const-ref-from-parameter)
    // A block may have taken in all of a module.
    return (*detailed)[group].dataCount > 0 ? *detailed : *modules;
}

OutlinePtr Architecture::outlineWith(const Model& model, const BlockChoice& choice,
                                     const Control& control) const {
    // Of two blocks with the same nodes the first wins.
    std::vector<Block> blocks = choice.matches ? *choice.matches : std::vector<Block>();
    if (choice.known)
        blocks.insert(blocks.end(), knownBlocks.begin(), knownBlocks.end());
    if (choice.repeated)
        blocks.insert(blocks.end(), ungroupedRepeats.begin(), ungroupedRepeats.end());
    return blocks.empty() ? modules
                          : std::make_shared<const Outline>(withBlocks(model, *modules, blocks, control));
}

} // namespace opscope
