#pragma once

#include "core/base/control.h"

#include <chrono>
#include <condition_variable>

namespace opscope {

/// For background work that follows a new answer. On few cores it would compete with the painting of the
/// highlights, so it waits for about a frame. False if it was stopped meanwhile.
inline bool giveHighlightsAHeadStart(const Control& control) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, control.stop, std::chrono::milliseconds(40),
                                           [] { return false; });
    return !control.stopped();
}

} // namespace opscope
