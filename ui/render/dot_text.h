#pragma once

#include "ui/render/page.h"

namespace opscope {

/// The picture as Graphviz source, to edit or lay out anew: full names, open groups as clusters, and no
/// stubs.
QString dotText(const Picture& picture, const Theme& theme);

} // namespace opscope
