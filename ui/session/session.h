#pragma once

#include "ui/session/exporter.h"
#include "ui/session/library_session.h"
#include "ui/session/miss_session.h"
#include "ui/session/similar_session.h"

namespace opscope {

/// All that one window has open. Each part follows those declared before it.
struct Session {
    explicit Session(const LayoutEngine::Settings& layout = {}) : view(model, match, pins, layout) {}

    std::vector<JobRunner*> runners() {
        return {&model.jobs(), &match.jobs(),   &pins.jobs(),    &view.jobs(),    &misses.jobs(),
                &trace.jobs(), &similar.jobs(), &library.jobs(), &exporter.jobs()};
    }

    ModelSession model;
    QuerySession query{model};
    MatchSession match{model, query};
    PinSession pins{model, query};
    ViewSession view;
    MissSession misses{model, query, match, view};
    TraceSession trace{model, query, match, misses, view};
    SimilarSession similar{model, query};
    LibrarySession library{model};
    Exporter exporter{query, match, pins, view, trace};
};

} // namespace opscope
