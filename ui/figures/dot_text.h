#pragma once

#include "ui/figures/page.h"

namespace opscope {

/// A picture as Graphviz source, to edit or lay out anew: full names, open groups as clusters, and no
/// stubs. Of a page's pictures, the first.
QString dotText(const Page& page);

} // namespace opscope
