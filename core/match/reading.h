#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace opscope {

/// The ways in which a rule, which changes a model, is read more strictly than a search.
struct Strictness {
    /// A type that ONNX defines means ONNX's operator, and no function or custom operator of that name.
    bool types = false;
    /// A constant that may change when the model runs has no value.
    bool variables = false;
    /// Those of the main graph's inputs have one all the same.
    bool inputsAreFrozen = false;
    /// A number has to be equal to the digits written.
    bool numbers = false;

    static Strictness ofRule(bool inputsAreFrozen = false) { return {true, true, inputsAreFrozen, true}; }
};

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
};

} // namespace opscope
