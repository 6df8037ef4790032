#include "core/view/saved_view.h"

#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace opscope {
namespace {

Fold usualFoldOf(const Outline& outline, const Group& group, Fold usual) {
    return outline.wrapsGraph(group.id) ? Fold::Flat : usual;
}

} // namespace

std::string missingNotice(const Missing& missing, std::size_t most) {
    if (missing.empty())
        return {};
    return fmt::format(
        "not found in this model: {}{}",
        fmt::join(std::span(missing).first(std::min(missing.size(), most)), "; "),
        missing.size() > most ? fmt::format("; and {} more", groupedDigits(missing.size() - most)) : "");
}

Retouches retouchesIn(const SavedRetouches& saved, Referrer& referrer, Missing& missing) {
    Retouches retouches{saved.title};
    for (const auto& [texts, found, what] :
         {std::tuple(&saved.names, &retouches.names, ", which was renamed"),
          {&saved.notes, &retouches.notes, ", which had a note"}}) {
        for (const SavedRetouches::Text& text : *texts) {
            if (const std::optional<Referent> referent = referrer.find(text.of))
                (*found)[*referent] = text.text;
            else
                missing.push_back(text.of.mention() + what);
        }
    }
    for (const Reference& hidden : saved.hidden) {
        if (const NodeId node = referrer.findNode(hidden))
            retouches.hidden.insert(node);
        else
            missing.push_back(hidden.mention() + ", which was hidden");
    }
    return retouches;
}

SavedFolding savedFolding(const Outline& outline, const Folding& folding, Referrer& referrer) {
    std::array<std::size_t, 3> counts{};
    for (const Group& group : outline.groups)
        ++counts.at(static_cast<std::size_t>(folding[group.id]));
    SavedFolding saved{.usual = static_cast<Fold>(std::ranges::max_element(counts) - counts.begin()),
                       .stacksRuns = folding.stacksRuns};
    for (const Group& group : outline.groups) {
        if (folding[group.id] == usualFoldOf(outline, group, saved.usual))
            continue;
        if (const std::optional<Referent> referent = referentOf(outline, group.id))
            saved.exceptions.push_back({referrer.to(*referent), folding[group.id]});
    }
    return saved;
}

Folding foldingIn(const Outline& outline, const SavedFolding& saved, Referrer& referrer, Missing& missing) {
    Folding folding;
    folding.stacksRuns = saved.stacksRuns;
    for (const Group& group : outline.groups) {
        if (const Fold usual = usualFoldOf(outline, group, saved.usual); usual != Fold::Flat)
            folding.set(group.id, usual);
    }
    for (const SavedFolding::Exception& exception : saved.exceptions) {
        const std::optional<Referent> referent = referrer.find(exception.of);
        const Item item = referent ? itemOf(outline, *referent) : Item();
        if (const auto* group = std::get_if<GroupId>(&item))
            folding.set(*group, exception.fold);
        else if (exception.fold != Fold::Flat)
            missing.push_back(exception.of.mention() +
                              (exception.fold == Fold::Open ? ", which was open" : ", which was folded"));
    }
    return folding;
}

} // namespace opscope
