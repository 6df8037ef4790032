#pragma once

#include "ui/render/scene.h"

namespace opscope {

/// The innermost group that most of what `area` shows is in, with those around it, the outermost first.
/// The graph's own group is not among them.
std::vector<GroupId> groupsInView(const Scene& scene, const QRectF& area);

/// Where each group of a scene is, whether it is a box, a frame or flat.
class GroupAreas {
public:
    struct Area {
        /// Null for a group that is not in the picture.
        QRectF rect;
        /// What stands for the group itself. A flat group has neither.
        std::uint32_t box = noIndex;
        std::uint32_t frame = noIndex;
    };

    explicit GroupAreas(const Scene& scene);

    const Area& operator[](GroupId group) const { return areas_[group.index]; }

private:
    std::vector<Area> areas_;
};

} // namespace opscope
