#pragma once

#include "ui/render/scene.h"

namespace opscope {

/// What the canvas says about the item under the cursor.
QString toolTipOf(const Scene& scene, const Hit& hit);

} // namespace opscope
