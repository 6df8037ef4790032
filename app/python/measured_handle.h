#pragma once

#include "app/python/model_handle.h"
#include "core/operations/measure_model.h"

namespace opscope::python {

/// What Python knows as a Run.
struct RunHandle {
    /// With the run's measurements.
    ModelHandle model;
    std::shared_ptr<const Run> run;
};

/// What Python knows as a Diff.
struct DiffHandle {
    const Comparison& comparison() const { return *measured.comparison; }

    /// Each with the measurements of its side.
    ModelHandle a;
    ModelHandle b;
    Measured measured;
};

} // namespace opscope::python
