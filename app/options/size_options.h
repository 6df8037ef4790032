#pragma once

#include "core/infer/inference.h"

namespace CLI {
class App;
}

namespace opscope {

/// What every command that reads a model takes.
struct SizeOptions {
    /// Each "NAME=N".
    std::vector<std::string> sizes;
    /// Each "NAME=TYPE".
    std::vector<std::string> inputs;

    Result<Given> given() const;
};

void addSizeOptions(CLI::App& command, SizeOptions& options);

/// Each entry is "NAME=TYPE". `flag` is for the error.
Result<StatedTypes> parseStatedTypes(std::span<const std::string> entries, std::string_view flag);

} // namespace opscope
