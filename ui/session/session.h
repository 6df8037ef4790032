#pragma once

#include "ui/session/exporter.h"

namespace opscope {

/// All that one window has open. Each part follows those declared before it.
struct Session {
    explicit Session(const LayoutEngine::Settings& layout = {}) : view(model, match, layout) {}

    ModelSession model;
    QuerySession query{model};
    MatchSession match{model, query};
    ViewSession view;
    Exporter exporter{match, view};
};

} // namespace opscope
