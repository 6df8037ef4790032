#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace opscope::testing {

struct FuzzTarget {
    std::string_view name;
    /// Reads the bytes and, if they are accepted, uses them as the program would. Returns whether they were.
    /// It throws where a result breaks a promise.
    bool (*run)(std::string_view bytes);
    /// That of the project's files to start from.
    std::string_view ending;

    /// The project's small files of this kind, and the fuzzer's earlier findings.
    std::vector<std::filesystem::path> seeds() const;
};

std::span<const FuzzTarget> fuzzTargets();

} // namespace opscope::testing
