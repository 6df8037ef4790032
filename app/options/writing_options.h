#pragma once

#include "app/options/measure_options.h"
#include "app/options/size_options.h"
#include "core/io/save_model.h"
#include "core/run/verification.h"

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
    bool verifies = false;
    MeasureFlags measures;

    SaveOptions applyTo(SaveOptions usual) const;
    Result<StatedTypes> statedTypes() const { return parseStatedTypes(types, "--type"); }
};

/// MODEL, --output, --weights and --verify. `output` is the help of --output, and `kind` the name of its
/// value.
void addWritingOptions(CLI::App& command, WritingOptions& options, const char* output, const char* kind);
void addTypeOption(CLI::App& command, WritingOptions& options);

/// Does `verify` if --verify asks for it, and notes the outcome in `report`. False if nothing is to be
/// written.
bool passesVerification(const WritingOptions& options, Report& report,
                        const std::function<Result<Verification>(const VerifyOptions&)>& verify);

/// The error for inputs and outputs that lack an element type. It names --type.
std::string typeRequest(const std::vector<std::string>& untyped);

/// "out.onnx and out.onnx.data (1.2 MB)"
std::string filesText(const Saved& saved);

} // namespace opscope
