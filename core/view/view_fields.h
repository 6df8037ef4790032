#pragma once

#include "core/base/limits.h"
#include "core/view/saved_view.h"

#include <array>

/// The keys of an `.opv` file. Each function hands `field` the key and the member of each field of one
/// struct, and the least and most of a number, so that reading and writing cannot disagree. A key never
/// changes, and neither does the value that an absent one stands for.
namespace opscope::view_fields {

constexpr double mostPixels = 1e7;

constexpr auto namesOf(Fold /*any*/) {
    return std::array{"flat", "open", "closed"};
}
constexpr auto namesOf(Flow /*any*/) {
    return std::array{"top-down", "left-right"};
}
constexpr auto namesOf(Reference::Kind /*any*/) {
    return std::array{"node", "value", "module", "block"};
}
constexpr auto namesOf(FigureOptions::Colours /*any*/) {
    return std::array{"light", "dark", "grey"};
}
constexpr auto namesOf(FigureOptions::Scope /*any*/) {
    return std::array{"whole-graph",   "selection",  "visible-part",  "all-matches",
                      "current-match", "each-match", "contact-sheet", "steps"};
}

void list(auto& field, Extent& extent) {
    field("width", extent.width, 0, mostPixels);
    field("height", extent.height, 0, mostPixels);
}

void list(auto& field, NodeReference& node) {
    field("name", node.name);
    field("type", node.type);
    field("scope", node.scope);
    field("neighbours", node.neighbours);
    field("place", node.place);
    field("count", node.count);
    field("place_in_scope", node.placeInScope);
    field("count_in_scope", node.countInScope);
    field("upstream", node.upstream);
    field("downstream", node.downstream);
    field("weights", node.weights);
}

void list(auto& field, Reference& reference) {
    field("kind", reference.kind);
    field("name", reference.name);
    field("index", reference.index);
    field("node", reference.node);
}

void list(auto& field, SavedRetouches::Text& text) {
    field("text", text.text, 0, limits::retouchBytes);
    field("of", text.of);
}

void list(auto& field, SavedFolding::Exception& exception) {
    field("fold", exception.fold);
    field("of", exception.of);
}

void list(auto& field, SavedFolding& folding) {
    field("usual", folding.usual);
    field("stacks_runs", folding.stacksRuns);
    field("exceptions", folding.exceptions);
}

void list(auto& field, Style& style) {
    field("flow", style.flow);
    field("names", style.showsNames);
    field("shapes", style.showsShapes);
    field("attributes", style.showsAttributes);
    field("weights", style.showsWeights);
}

void list(auto& field, FigureOptions& options) {
    field("draw", options.scope);
    field("overview", options.isOverview);
    field("context", options.context);
    field("limit", options.most, 1, limits::pictures);
    list(field, options.style);
    field("clean", options.style.isClean);
    field("badges", options.adornments.hasBadges);
    field("dimming", options.adornments.hasDimming);
    field("halos", options.adornments.hasHalos);
    field("fit", options.sheet);
    field("picks_flow", options.picksFlow);
    field("colours", options.colours);
    field("transparent", options.isTransparent);
    field("legend", options.hasLegend);
    field("caption", options.hasCaption);
    field("scale", options.scale, 0.001, 100);
}

void list(auto& field, SavedView::Pin& pin) {
    field("title", pin.title);
    field("query", pin.query);
    field("name", pin.name);
    field("colour", pin.colour);
}

void list(auto& field, SavedView::Pick& pick) {
    field("number", pick.number);
    field("first", pick.first);
    field("last", pick.last);
}

void list(auto& field, SavedView::FoldedMatch& match) {
    field("title", match.title);
    field("term", match.term);
    field("nodes", match.nodes);
}

void list(auto& field, SavedView::Overview& overview) {
    field("page", overview.page);
    field("coarseness", overview.coarseness);
    field("refolded", overview.isRefolded);
    field("folding", overview.folding);
}

void list(auto& field, SavedView::Landmark& landmark) {
    field("x", landmark.x, -1e12, 1e12);
    field("y", landmark.y, -1e12, 1e12);
    field("of", landmark.of);
}

void list(auto& field, SavedView::Camera& camera) {
    field("canvas", camera.canvas);
    field("zoom", camera.zoom, 1e-9, 1000);
    field("shows_all", camera.showsAll);
    field("landmarks", camera.landmarks);
}

void list(auto& field, SavedView& view) {
    constexpr std::size_t mostPins = 8;
    field("model", view.model);
    field("title", view.retouches.title, 0, limits::retouchBytes);
    field("query", view.query);
    field("query_title", view.queryTitle);
    field("sizes", view.sizes, 0, std::numeric_limits<double>::max());
    field("input_types", view.inputTypes);
    field("export", view.figure);
    field("style", view.style);
    field("hide_shape_arithmetic", view.hidesShapeArithmetic);
    field("hide_qdq", view.hidesQuantizers);
    field("only_matches", view.onlyMatches);
    field("match_context", view.matchContext);
    field("colour_by", view.colourBy);
    field("pins", view.pins, 0, mostPins);
    field("names", view.retouches.names, 0, limits::retouches);
    field("notes", view.retouches.notes, 0, limits::retouches);
    field("hidden", view.retouches.hidden);
    field("current_match", view.pick);
    field("selection", view.selection);
    field("graph", view.graph);
    field("focus", view.focus);
    field("focus_distance", view.focusDistance);
    field("fold_known", view.foldsKnownBlocks);
    field("fold_repeated", view.foldsRepeatedBlocks);
    field("folded_matches", view.foldedMatches);
    field("folding", view.folding);
    field("overview", view.overview);
    field("camera", view.camera);
}

} // namespace opscope::view_fields
