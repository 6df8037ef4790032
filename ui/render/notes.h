#pragma once

#include "core/diagram/retouches.h"

#include <QLineF>
#include <QRectF>
#include <QStringList>

namespace opscope {

class Scene;

/// A user's note in a scene.
struct Note {
    Item item;
    QStringList lines;
    QRectF rect;
    /// From the note to what it is about.
    QLineF pointer;

    QRectF lineRect(qsizetype line) const;
};

/// Each goes to the nearest place that is free, so adding one moves no box. A note on something that the
/// scene does not show is left out.
std::vector<Note> placeNotes(const Scene& scene);

} // namespace opscope
