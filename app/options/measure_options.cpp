#include "app/options/measure_options.h"

#include "app/console/interruption.h"
#include "core/base/text.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace opscope {

Result<std::pair<std::string, std::string>>
splitNameAndFile(const std::string& entry, std::string_view flag,
                 const std::function<bool(const std::string&, const std::string&)>& fits) {
    const auto splitAt = [&](std::size_t equals) {
        return std::pair(entry.substr(0, equals), entry.substr(equals + 1));
    };
    const std::size_t first = entry.find('=');
    if (first == std::string::npos || first + 1 == entry.size())
        return failure(fmt::format("{} takes NAME=FILE, as in x=x.npy, not '{}'", flag, printable(entry)));
    for (std::size_t equals = first; equals != std::string::npos; equals = entry.find('=', equals + 1)) {
        if (std::apply(fits, splitAt(equals)))
            return splitAt(equals);
    }
    return splitAt(first);
}

bool namesFile(const std::string& /*name*/, const std::string& file) {
    std::error_code absent;
    return std::filesystem::exists(file, absent);
}

Result<MeasureOptions> MeasureFlags::options() const {
    MeasureOptions made{
        .runs = runs,
        .run = {{{}, set.value_or(""), seed.value_or(0)}, runtime, precision == "float16", times},
        .profile = profile.value_or(""),
        .data = {data.begin(), data.end()},
        .against = against.value_or(""),
        .againstModel = againstModel,
        .againstOptimized = againstOptimized,
        .tolerances = tolerances};
    for (const std::string& entry : feeds) {
        const auto split = splitNameAndFile(entry, "--feed", namesFile);
        if (!split)
            return errorOf(split);
        if (!made.run.feed.files.insert(*split).second)
            return failure(fmt::format("--feed gives the input '{}' twice", printable(split->first)));
    }
    return made;
}

void addFeedOptions(CLI::App& command, MeasureFlags& flags) {
    const std::string group = "Running";
    command.add_option("--feed", flags.feeds, "An input from a .npy or a TensorProto .pb file")
        ->allow_extra_args(false)
        ->option_text("NAME=FILE")
        ->group(group);
    command.add_option("--feeds", flags.set, "Inputs from an .npz file or a test_data_set_N folder")
        ->option_text("PATH")
        ->group(group);
    command.add_option("--seed", flags.seed, "For the other inputs, which are random (default: 0)")
        ->check(CLI::NonNegativeNumber.description(""))
        ->option_text("N")
        ->group(group);
    command.add_option("--as", flags.precision, "Round every float32 value to float16 on the way")
        ->transform(CLI::IsMember({"float16"}, CLI::ignore_case))
        ->option_text("float16")
        ->group(group);
    command.add_option("--runtime", flags.runtime.library, "Your own libonnxruntime.so")
        ->option_text("LIBRARY")
        ->group(group);
    command.add_option("--provider", flags.runtime.provider, "One of its providers (default: CPU)")
        ->option_text("NAME")
        ->group(group);
    command
        .add_option_function<int>(
            "--timeout", [&flags](int seconds) { flags.runtime.patience = std::chrono::seconds(seconds); },
            "How long one step of a run may take (default: 60)")
        ->check(CLI::Range(1, RuntimeChoice::mostPatience).description(""))
        ->option_text("SECONDS")
        ->group(group);
}

void addToleranceOptions(CLI::App& command, Tolerances& tolerances) {
    command
        .add_option("--rtol", tolerances.relative,
                    "How far values may differ, relative to the first model's (default: 1e-3)")
        ->check(CLI::NonNegativeNumber.description(""))
        ->option_text("X");
    command.add_option("--atol", tolerances.absolute, "And beyond that (default: 1e-5)")
        ->check(CLI::NonNegativeNumber.description(""))
        ->option_text("X");
}

void addMeasureOptions(CLI::App& command, MeasureFlags& flags) {
    const std::string group = "Measurements";
    command.add_flag("--run", flags.runs, "Run the model, for run.min, run.absmax, run.nan and the like")
        ->group(group);
    CLI::Option* time =
        command.add_flag("--time", flags.times, "Time it, for run.microseconds, run.kernel and run.provider")
            ->option_text(" ")
            ->group(group);
    command.add_option("--profile", flags.profile, "Those from a profile of ONNX Runtime's or trtexec's")
        ->excludes(time)
        ->option_text("FILE")
        ->group(group);
    command.add_option("--data", flags.data, "A CSV file or Model Explorer's node data, for data.COLUMN")
        ->allow_extra_args(false)
        ->option_text("FILE")
        ->group(group);
    CLI::Option* against = command
                               .add_option("--against", flags.against,
                                           "Another model, for diff.status and with --run diff.snr_db")
                               ->option_text("MODEL")
                               ->group(group);
    command
        .add_flag("--against-optimized", flags.againstOptimized,
                  "Likewise, with what ONNX Runtime's optimizer makes of it")
        ->excludes(against)
        ->option_text(" ")
        ->group(group);
    addFeedOptions(command, flags);
}

std::optional<Measured> measureAndReport(const ModelPtr& model, const Result<MeasureOptions>& options,
                                         Report& report) {
    if (!options) {
        report.fail(options.error().message);
        return std::nullopt;
    }
    // These make temporary files, which an interruption has to clear away.
    const bool writes = options->run.times || options->againstOptimized;
    RunResult<Measured> measured = measureModel(model, *options, writes ? interruptibleWriting() : Control());
    const std::string aboutModel = printable(model->path.string()) + ": ";
    if (!measured) {
        report.fail(aboutModel + measured.error().message);
        return std::nullopt;
    }
    for (const std::string& warning : measured->warnings)
        report.warn(aboutModel + warning);
    return std::move(*measured);
}

std::optional<Measured> measureAndReport(const ModelPtr& model, const MeasureFlags& flags, Report& report) {
    if (flags.describesRun() && !flags.runs && !flags.times)
        report.warn("nothing asks for the model to run, so its inputs are not used");
    return measureAndReport(model, flags.options(), report);
}

AnalysesPtr loadMeasured(const std::string& path, const SizeOptions& sizes, const MeasureFlags& flags,
                         Report& report) {
    const ModelPtr model = report.load(path, sizes);
    const std::optional<Measured> measured = model ? measureAndReport(model, flags, report) : std::nullopt;
    return measured ? Analyses::of(model)->with(measured->measurements) : nullptr;
}

} // namespace opscope
