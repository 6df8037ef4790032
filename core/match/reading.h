#pragma once

#include "core/analysis/analyses.h"
#include "core/analysis/strictness.h"

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace opscope {

/// Gathers what a query needed and could not have, such as weights that have changed on disk. Any thread may
/// add to it.
class Gaps {
public:
    void note(const std::string& cause) {
        constexpr std::size_t mostCauses = 5;
        const std::scoped_lock lock(mutex_);
        if (causes_.size() < mostCauses)
            causes_.insert(cause);
    }

    std::vector<std::string> causes() const {
        const std::scoped_lock lock(mutex_);
        return {causes_.begin(), causes_.end()};
    }

private:
    mutable std::mutex mutex_;
    std::set<std::string> causes_;
};

/// How predicates and patterns look at a model.
struct Reading {
    Strictness strictness;
    /// May be null.
    std::shared_ptr<Gaps> gaps;
    /// Those of the model that is read. If null, whatever takes the reading makes its own.
    AnalysesPtr analyses;
    /// A Constant is no node, and its output is a parameter with no producer.
    bool withoutConstants = false;

    /// The same, with analyses if it had none, and without constants if the query says so.
    Reading about(const Model& model, bool queryIsWithoutConstants = false) const {
        return {strictness, gaps, analyses ? analyses : Analyses::borrowing(model),
                withoutConstants || queryIsWithoutConstants};
    }
};

} // namespace opscope
