#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

namespace opscope {

/// Lets the caller of long work stop it and follow it. The default does neither.
struct Control {
    std::stop_token stop;
    /// Called on the working thread; `fraction` runs from 0 to 1 within each stage.
    std::function<void(std::string_view stage, double fraction)> progress;

    bool stopped() const { return stop.stop_requested(); }

    void report(std::string_view stage, double fraction) const {
        if (progress)
            progress(stage, fraction);
    }
};

} // namespace opscope
