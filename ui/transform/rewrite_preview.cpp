#include "ui/transform/rewrite_preview.h"

#include <algorithm>

namespace opscope {
namespace {

/// The match and, since a target that is just a label leaves nothing to draw, then a node on either side.
std::set<NodeId> nodesToShow(const Model& model, const Query& rule, const Match& match) {
    std::set<NodeId> nodes(match.nodes.begin(), match.nodes.end());
    nodes.insert(match.root);
    const Target& target = *rule.as<FindQuery>()->replacement;
    if (target.kind != Target::Kind::Label)
        return nodes;
    const std::vector<std::string> labels = labelsOf(rule);
    const auto place = static_cast<std::size_t>(std::ranges::find(labels, target.label) - labels.begin());
    if (const ValueId value = match.bindings.at(place); value && model[value].producer)
        nodes.insert(model[value].producer);
    const std::span<const NodeId> readers = model.consumers[match.root.index];
    constexpr std::size_t mostReaders = 3;
    nodes.insert(readers.begin(),
                 readers.begin() + std::ssize(readers.first(std::min(readers.size(), mostReaders))));
    return nodes;
}

Result<RewritePreview::Side> draw(const RevisionPtr& revision, std::vector<NodeId> nodes,
                                  const std::function<bool(NodeId)>& isMarked, const QString& label, Ink ink,
                                  LayoutEngine& engine, const Control& control) {
    const Model& model = *revision->model;
    // A Constant is drawn inside its reader.
    if (!std::ranges::all_of(nodes, [&](NodeId id) { return model[id].op->isConstant; }))
        std::erase_if(nodes, [&](NodeId id) { return model[id].op->isConstant; });
    if (nodes.empty())
        return RewritePreview::Side();
    Highlight highlight(model);
    highlight.light(nodes, Ink::None, Emphasis::Plain);
    std::vector<NodeId> marked;
    std::ranges::copy_if(nodes, std::back_inserter(marked), isMarked);
    highlight.light(marked, ink);
    for (const NodeId id : marked)
        highlight.badge(id, label, ink);
    const auto composition = compose(revision, {.only = std::move(nodes)}, {Flow::TopDown, false});
    return engine.layOut(composition->sketch, control).map([&](Geometry geometry) {
        const auto scene = std::make_shared<const Scene>(composition, std::move(geometry));
        return RewritePreview::Side{scene, Overlay(*scene, highlight)};
    });
}

} // namespace

Result<RewritePreview> previewRewrite(const PreparedEdit::Base& base, const Query& rule, const Match& match,
                                      const Edit& edit, LayoutEngine& engine, const Control& control) {
    const RevisionPtr& revision = base.revision;
    const std::set<NodeId> shownBefore = nodesToShow(*revision->model, rule, match);
    const Result<PreparedEdit> result = PreparedEdit::make(base, {&edit, 1}, control);
    RewritePreview preview;
    std::set<NodeId> going;
    if (!result) {
        preview.fault = result.error().message;
    } else {
        preview.rewritten = *result;
        const auto isNew = [&](NodeId id) { return result->back->of(id) == Item(); };
        going = shownBefore;
        std::vector<NodeId> shownAfter;
        for (const Node& node : result->revision()->model->nodes) {
            if (isNew(node.id) || going.erase(std::get<NodeId>(result->back->of(node.id))) > 0)
                shownAfter.push_back(node.id);
        }
        Result<RewritePreview::Side> after =
            draw(result->revision(), shownAfter, isNew, "new", Ink::Start, engine, control);
        if (!after)
            return errorOf(after);
        preview.after = std::move(*after);
        preview.place.assign(shownAfter.begin(), shownAfter.end());
    }
    return draw(
               revision, {shownBefore.begin(), shownBefore.end()},
               [&](NodeId id) { return going.contains(id); }, "removed", Ink::Fault, engine, control)
        .map([&](RewritePreview::Side before) {
            preview.before = std::move(before);
            return preview;
        });
}

} // namespace opscope
