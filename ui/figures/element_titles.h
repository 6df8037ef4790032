#pragma once

#include "ui/render/scene_painter.h"

namespace opscope {

/// What an element of a scene is called in an SVG. Where the picture has no names, neither has this.
struct ElementLabel {
    /// "node", "value", "group", "edge", "note" or "halos".
    QString kind;
    /// With the kind, unique in the scene.
    QString number;
    QString title;
};

/// With `isDetailed`, the title goes on with a node's attributes and the types of what it reads and writes.
/// It has no elements of a constant but those that a box would show.
ElementLabel labelOf(const Scene& scene, SceneElement element, bool isDetailed);

/// By box, for a search: the names and types of the nodes in a closed group.
std::vector<QString> contentsOfGroups(const Scene& scene);

} // namespace opscope
