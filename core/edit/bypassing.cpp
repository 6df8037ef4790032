#include "core/base/text.h"
#include "core/edit/changes.h"
#include "core/transform/replacement.h"

#include <fmt/format.h>

namespace opscope {
namespace {

Result<Replacement> bypassOf(const Model& model, const Node& node, const std::set<NodeId>& chosen) {
    if (node.ownInputCount == 0 || !node.inputs.front())
        return failure(model.mention(node.id) + " has no first input for its readers to take");
    if (node.outputs.empty() || !node.outputs.front())
        return failure(model.mention(node.id) + " has no first output");
    // Those that go too need only their first input.
    const auto stays = [&](const Use& use) { return use.slot == 0 || !chosen.contains(use.node); };
    for (const ValueId other : std::span(node.outputs).subspan(1)) {
        if (other && (model[other].isPinned() || std::ranges::any_of(model.uses[other.index], stays)))
            return failure(fmt::format("{} cannot go, for its output '{}' is needed too",
                                       model.mention(node.id), printable(model[other].name)));
    }
    return Replacement{.root = node.id, .values = {node.outputs.front()}, .existing = node.inputs.front()};
}

Result<Edited> requireSameOutputTypes(Edited edited) {
    const Model& before = *edited.correspondence.before();
    const Model& after = *edited.model();
    for (std::size_t slot = 0; slot < before.mainGraph().outputs.size(); ++slot) {
        const Value& was = before[before.mainGraph().outputs[slot]];
        const std::string_view is = after[after.mainGraph().outputs[slot]].type.dtype();
        if (was.producer && !was.type.dtype().empty() && !is.empty() && was.type.dtype() != is)
            return failure(fmt::format("the output '{}' of {} would be {}, and not {}", printable(was.name),
                                       before.mention(was.producer), is, was.type.dtype()));
    }
    return edited;
}

} // namespace

Result<Edited> make(const ModelPtr& model, const Bypass& edit, const Control& control) {
    Result<std::vector<NodeId>> nodes = nodesMatching(*model, edit.query, control);
    if (!nodes)
        return errorOf(nodes);
    // A Constant is in a match as an operand, and goes with its last reader.
    const auto isConstant = [&](NodeId id) { return (*model)[id].op->isConstant; };
    if (!std::ranges::all_of(*nodes, isConstant))
        std::erase_if(*nodes, isConstant);
    const std::set<NodeId> chosen(nodes->begin(), nodes->end());
    std::vector<Replacement> replacements;
    std::vector<NodeId> readers;
    NodeId readsConstant;
    for (const NodeId id : chosen) {
        Result<Replacement> replacement = bypassOf(*model, (*model)[id], chosen);
        if (!replacement)
            return errorOf(replacement);
        if (!readsConstant && (*model)[replacement->existing].isConstant && (*model)[id].ownInputCount > 1 &&
            !std::ranges::all_of((*model)[id].inputs,
                                 [&](ValueId input) { return !input || (*model)[input].isConstant; }))
            readsConstant = id;
        std::ranges::copy_if(model->consumers[id.index], std::back_inserter(readers),
                             [&](NodeId reader) { return !chosen.contains(reader); });
        replacements.push_back(std::move(*replacement));
    }
    // A new name is needed only against one in a body.
    FreshNames names = model->graphs.size() > 1 ? namesBeside(*model) : FreshNames();
    Reconnected changed = reconnect(model, std::move(replacements), names, false);
    if (changed.applied == 0)
        return nothingFound(model, chosen.empty() ? "Nothing matches"
                                                  : "What matches is needed to give an output its name");

    return realize(std::move(changed.blueprint), "Bypassed " + counted(changed.applied, "node"), control)
        .and_then([&](Edited edited) { return followTypes(std::move(edited), readers, control); })
        .and_then([&](Edited edited) { return refuseFaults(std::move(edited), readers, control); })
        .and_then(requireSameOutputTypes)
        .map([&](Edited edited) {
            if (readsConstant)
                edited.warnings.push_back("the first input of " + model->mention(readsConstant) +
                                          " is a constant, so its readers now get that");
            return edited;
        });
}

} // namespace opscope
