#pragma once

#include "core/base/control.h"
#include "core/base/limits.h"
#include "core/match/matches.h"

namespace opscope {

struct SearchLimits {
    /// A root that takes more is passed over, so that one bad spot does not hide all other matches.
    std::uint64_t stepsAtRoot = limits::stepsAtRoot;
    std::uint64_t steps = limits::matchSteps;
};

/// Keeps a backtracking search within its limits, and stops it when it is cancelled.
class StepBudget {
public:
    StepBudget(SearchLimits bounds, const Control& control) : bounds_(bounds), stop_(control.stop) {}

    void startRoot() { rootEnd_ = std::min(bounds_.steps, taken_ + bounds_.stepsAtRoot); }

    /// False if the search at this root has to give up.
    bool step(std::uint64_t count = 1) {
        taken_ += count;
        if (taken_ <= rootEnd_ && !stop_.stop_requested())
            return true;
        cutShort_ = true;
        return false;
    }

    /// Whether no further root may be tried.
    bool isSpent() {
        const bool spent = taken_ >= bounds_.steps || stop_.stop_requested();
        cutShort_ = cutShort_ || spent;
        return spent;
    }

    bool wasCutShort() const { return cutShort_; }

    /// Adds a match, or ends the search if there is no room for it.
    void keep(Matches& matches, Match match) {
        kept_ += match.nodes.size();
        if (matches.list.size() < limits::matches && kept_ <= limits::matchedNodes) {
            matches.list.push_back(std::move(match));
            return;
        }
        taken_ = bounds_.steps;
        cutShort_ = true;
    }

    Result<Matches> finish(Matches matches, std::vector<std::string> gaps = {}) const {
        if (stop_.stop_requested())
            return cancelled();
        matches.complete = !cutShort_ && gaps.empty();
        matches.reachedLimit = cutShort_;
        matches.gaps = std::move(gaps);
        return matches;
    }

private:
    SearchLimits bounds_;
    std::stop_token stop_;
    std::uint64_t taken_ = 0;
    std::uint64_t rootEnd_ = 0;
    std::size_t kept_ = 0;
    bool cutShort_ = false;
};

} // namespace opscope
