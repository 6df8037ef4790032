#pragma once

#include <functional>

namespace opscope::bench {

/// The median of five repetitions, in milliseconds on the wall clock. `prepare` runs before each call of
/// `work`, off the clock.
double timeOf(const std::function<void()>& work, double secondsEach = 0.2,
              const std::function<void()>& prepare = {});

} // namespace opscope::bench
