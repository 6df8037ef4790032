#pragma once

#include "core/io/save_model.h"
#include "core/transform/submodel.h"

namespace CLI {
class App;
}

/// What the subcommands that write models share.
namespace opscope {

struct WritingOptions {
    std::string model;
    std::string output;
    /// "inside" or "external".
    std::optional<std::string> weights;
    /// Each "NAME=TYPE".
    std::vector<std::string> types;

    SaveOptions applyTo(SaveOptions usual) const;
    Result<StatedTypes> statedTypes() const;
};

/// MODEL, --output and --weights. `output` is the help of --output, and `kind` the name of its value.
void addWritingOptions(CLI::App& command, WritingOptions& options, const char* output, const char* kind);
void addTypeOption(CLI::App& command, WritingOptions& options);

/// "out.onnx and out.onnx.data (1.2 MB)"
std::string filesText(const Saved& saved);

} // namespace opscope
