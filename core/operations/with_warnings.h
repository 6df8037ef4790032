#pragma once

#include "core/base/result.h"

#include <vector>

namespace opscope {

/// What an operation gives. The warnings come even with an error, since they often explain it.
template <typename T>
struct WithWarnings {
    Result<T> result;
    /// One about the query has its range, which describe() turns into a line and a caret.
    std::vector<Diagnostic> warnings;

    void warnOfAll(const std::vector<std::string>& sentences, const std::string& prefix = {}) {
        for (const std::string& sentence : sentences)
            warnings.push_back({prefix + sentence, {}});
    }
};

} // namespace opscope
