#pragma once

#include "ui/canvas/group_areas.h"
#include "ui/document/camera.h"
#include "ui/render/overlay.h"
#include "ui/render/theme.h"
#include "ui/render/typography.h"

class QPainter;

namespace opscope {

/// The name of a group at the size of the screen, where its own title is too small or has scrolled away.
struct GroupLabel {
    enum class Kind : std::uint8_t {
        /// In the corner of what is in view of a frame, with the sign that closes it.
        Pinned,
        /// The same from afar, without the sign.
        Title,
        /// On a closed group's box.
        Inside,
        /// Beside a group, and beside one that holds those.
        Beside,
        Outer,
    };

    Kind kind = Kind::Beside;
    GroupId group;
    QString text;
    /// On the screen, as is the bracket. No two overlap.
    QRectF rect;
    /// Spans the group, if the label stands beside it.
    QLineF bracket;
    /// What a click on it means.
    Hit hit;
};

/// From afar, the depth of the groups that are named is that which has room.
std::vector<GroupLabel> placeGroupLabels(const Scene& scene, const GroupAreas& areas, const Camera& camera,
                                         const Typography& fonts);

/// The painter is set to the screen's coordinates.
void paintGroupLabels(QPainter& painter, std::span<const GroupLabel> labels, const Overlay& overlay,
                      const Theme& theme, const Typography& fonts);

/// None if there is no label at that point, or it only names a flat group.
std::optional<Hit> hitOnLabels(std::span<const GroupLabel> labels, const QPointF& onScreen);

} // namespace opscope
