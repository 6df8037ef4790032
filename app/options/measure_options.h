#pragma once

#include "app/console/console.h"
#include "core/analysis/analyses.h"
#include "core/operations/measure_model.h"

namespace opscope {

/// The flags that give a model measurements.
struct MeasureFlags {
    Result<MeasureOptions> options() const;
    /// Whether one of them says how to run.
    bool describesRun() const { return !feeds.empty() || set || seed || precision; }

    bool runs = false;
    bool times = false;
    /// Each "NAME=FILE".
    std::vector<std::string> feeds;
    std::optional<std::string> set;
    std::optional<std::uint64_t> seed;
    std::optional<std::string> precision;
    RuntimeChoice runtime;
    std::optional<std::string> profile;
    std::vector<std::string> data;
    std::optional<std::string> against;
    ModelPtr againstModel;
    bool againstOptimized = false;
    Tolerances tolerances;
};

/// The inputs and the runtime.
void addFeedOptions(CLI::App& command, MeasureFlags& flags);
void addToleranceOptions(CLI::App& command, Tolerances& tolerances);
/// The inputs and the runtime, and the sources of the fields that queries can read.
void addMeasureOptions(CLI::App& command, MeasureFlags& flags);

/// Notes warnings and an error in `report`. After an error it gives nothing.
std::optional<Measured> measureAndReport(const ModelPtr& model, const Result<MeasureOptions>& options,
                                         Report& report);
std::optional<Measured> measureAndReport(const ModelPtr& model, const MeasureFlags& flags, Report& report);
/// Loads and measures. Null on failure.
AnalysesPtr loadMeasured(const std::string& path, const SizeOptions& sizes, const MeasureFlags& flags,
                         Report& report);

/// For "NAME=FILE", where either may hold a "=": the first split at which `fits` holds, or else the first.
Result<std::pair<std::string, std::string>>
splitNameAndFile(const std::string& entry, std::string_view flag,
                 const std::function<bool(const std::string&, const std::string&)>& fits);
/// For `fits`: whether the file exists.
bool namesFile(const std::string& name, const std::string& file);

} // namespace opscope
