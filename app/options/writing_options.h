#pragma once

#include "app/options/size_options.h"
#include "core/io/save_model.h"

/// What the subcommands that write models share.
namespace opscope {

struct WritingOptions {
    std::string model;
    SizeOptions sizes;
    std::string output;
    /// "inside" or "external".
    std::optional<std::string> weights;
    /// Each "NAME=TYPE".
    std::vector<std::string> types;

    SaveOptions applyTo(SaveOptions usual) const;
    Result<StatedTypes> statedTypes() const { return parseStatedTypes(types, "--type"); }
};

/// MODEL, its sizes, --output and --weights. `output` is the help of --output, and `kind` the name of its
/// value.
void addWritingOptions(CLI::App& command, WritingOptions& options, const char* output, const char* kind);
void addTypeOption(CLI::App& command, WritingOptions& options);

/// The error for inputs and outputs that lack an element type. It names --type.
std::string typeRequest(const std::vector<std::string>& untyped);

/// "out.onnx and out.onnx.data (1.2 MB)"
std::string filesText(const Saved& saved);

} // namespace opscope
