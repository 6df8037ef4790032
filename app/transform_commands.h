#pragma once

#include "app/interruption.h"
#include "app/query_options.h"
#include "core/transform/extract.h"
#include "core/transform/rewrite.h"

/// The subcommands that write models.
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

struct ExtractCommand : WritingOptions {
    QueryOptions query;
    std::optional<std::string> match;
    bool between = false;
    bool toInputs = false;
    bool keepsAbsent = false;
};

struct PartitionCommand : WritingOptions {
    std::string partFile;
    std::optional<std::string> backends;
    std::optional<std::string> defaultBackend;
};

struct RewriteCommand : WritingOptions {
    QueryOptions query;
    RewriteOptions options;
    bool writesUnchanged = false;
};

ExitStatus runExtract(const ExtractCommand& command);
ExitStatus runPartition(const PartitionCommand& command);
ExitStatus runRewrite(const RewriteCommand& command);

void warnOfAll(Report& report, const std::vector<std::string>& warnings);

/// "out.onnx and out.onnx.data (1.2 MB)"
std::string filesText(const Saved& saved);

} // namespace opscope
