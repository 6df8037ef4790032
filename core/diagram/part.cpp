#include "core/diagram/part.h"

#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace opscope {
namespace {

/// "/layer1/layer1.0/" and "layer1.0" become ".layer1.layer1.0" and ".layer1.0".
std::string dotted(std::string_view path) {
    std::string text = ".";
    for (const char letter : path) {
        if (const char plain = letter == '/' ? '.' : letter; plain != '.' || text.back() != '.')
            text += plain;
    }
    return text.ends_with('.') ? text.substr(0, text.size() - 1) : text;
}

/// The end of each path, with as many steps as `scope` has.
std::vector<std::string> endingsOf(std::vector<std::string> paths, std::string_view scope) {
    for (std::string& path : paths) {
        while (std::ranges::count(path, '/') > std::ranges::count(scope, '/'))
            path.erase(0, path.find('/') + 1);
    }
    return paths;
}

/// Few enough operators are all drawn, as in a small model. Blocks that the user has folded stay boxes.
void unfoldInside(const Outline& outline, GroupId group, bool keepsBlocks, Folding& folding) {
    constexpr std::uint32_t mostUnfolded = 150;
    if (outline[group].operatorCount > mostUnfolded)
        return;
    for (const GroupId inner : outline.groupsIn(group)) {
        if (!keepsBlocks || outline[inner].kind != Group::Kind::Block)
            folding.set(inner, Fold::Flat);
    }
}

} // namespace

Result<GroupId> moduleCalled(const Outline& outline, std::string_view scope) {
    const std::string wanted = dotted(trimmed(scope));
    std::vector<std::string> paths;
    std::vector<std::string> fitting;
    GroupId found;
    for (const GroupId id : outline.downward()) {
        if (!outline[id].parent || outline[id].operatorCount == 0)
            continue;
        const std::string path = dotted(paths.emplace_back(outline.pathOf(id)));
        if (path == wanted)
            return id;
        if (!wanted.empty() && path.ends_with(wanted)) {
            found = id;
            fitting.push_back(printable(paths.back()));
        }
    }
    if (fitting.size() == 1)
        return found;
    if (paths.empty())
        return failure("the model has no modules, so there is none called '" + printable(scope) + "'");
    if (fitting.empty())
        return failure(fmt::format("the model has no module '{}'; the nearest name is '{}'", printable(scope),
                                   printable(nearestName(scope, endingsOf(paths, scope)))));
    constexpr std::size_t mostNamed = 3;
    return failure(fmt::format(
        "{} modules end in '{}'; give more of the path, as in '{}'", fitting.size(), printable(scope),
        fmt::join(std::span(fitting).first(std::min(fitting.size(), mostNamed)), "', '")));
}

Result<View> partOf(const Outline& outline, View whole, std::span<const Item> items) {
    std::vector<NodeId> nodes;
    std::vector<GroupId> groups;
    for (const Item& item : items) {
        if (const auto* node = std::get_if<NodeId>(&item))
            nodes.push_back(*node);
        else if (const auto* group = std::get_if<GroupId>(&item); group != nullptr && outline.has(*group))
            groups.push_back(*group);
    }
    const bool isOneGroup = groups.size() == 1 && nodes.empty();
    // A closed group would be drawn whole for one of its nodes.
    for (const NodeId node : nodes)
        whole.folding.openWayTo(outline, outline.groupOf[node.index]);
    bool isClosed = whole.page.has_value();
    for (const GroupId group : groups) {
        isClosed = isClosed || whole.folding[group] == Fold::Closed;
        whole.folding.openWayTo(outline, outline[group].parent);
        std::ranges::copy(outline.nodesIn(group), std::back_inserter(nodes));
    }
    if (nodes.empty())
        return failure("no node or group is selected, so there is nothing to draw");
    std::ranges::sort(nodes);
    nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
    whole.graph = outline[outline.groupOf[nodes.front().index]].graph;

    if (isOneGroup && isClosed)
        unfoldInside(outline, groups.front(), !whole.page, whole.folding);
    GroupId around = isOneGroup ? groups.front() : outline.homeOf(nodes);
    for (; around; around = outline[around].parent)
        whole.folding.set(around, Fold::Flat);
    whole.only = std::move(nodes);
    whole.page.reset();
    whole.coarseness = 0;
    return whole;
}

} // namespace opscope
