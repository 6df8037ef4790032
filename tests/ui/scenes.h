#pragma once

#include "core/layout/layout_engine.h"
#include "ui/render/overlay.h"
#include "ui/render/scene.h"

namespace opscope::testing {

/// Throws if the layout fails, which fails the test.
inline ScenePtr layOutScene(const RevisionPtr& revision, const View& view = {}, const Style& style = {}) {
    static LayoutEngine engine;
    const auto composition = compose(revision, view, style);
    Result<Geometry> geometry = engine.layOut(composition->sketch);
    if (!geometry)
        throw std::runtime_error(geometry.error().message);
    return std::make_shared<const Scene>(composition, std::move(*geometry));
}

inline Overlay overlayOf(const Scene& scene, const Walk& walk) {
    Highlight highlight(scene.model());
    highlight.add(walk);
    return {scene, highlight};
}

} // namespace opscope::testing
