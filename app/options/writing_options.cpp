#include "app/options/writing_options.h"

#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/operations/verify_model.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace opscope {

SaveOptions WritingOptions::applyTo(SaveOptions usual) const {
    if (weights)
        usual.weights = *weights == "external" ? WeightPlace::External : WeightPlace::Inside;
    return usual;
}

std::string typeRequest(const std::vector<std::string>& untyped) {
    return fmt::format("{}; add --type NAME=TYPE, as in --type '{}=float32'", untypedNotice(untyped),
                       printable(untyped.front()));
}

void addWritingOptions(CLI::App& command, WritingOptions& options, const char* output, const char* kind) {
    command.add_option("MODEL", options.model, "An ONNX file")->required();
    command.add_option("-o,--output", options.output, output)->type_name(kind)->required();
    command.add_option("--weights", options.weights, "In the model, or in a .data file beside it")
        ->transform(CLI::IsMember({"inside", "external"}, CLI::ignore_case))
        ->option_text("inside|external");
    command.add_flag("--verify", options.verifies,
                     "Run the source and the result, and write nothing if they differ");
    addToleranceOptions(command, options.measures.tolerances);
}

void addTypeOption(CLI::App& command, WritingOptions& options) {
    command
        .add_option("--type", options.types, "The type of an input or output, where it cannot be inferred")
        ->allow_extra_args(false)
        ->option_text("NAME=TYPE");
}

bool passesVerification(const WritingOptions& options, Report& report,
                        const std::function<Result<Verification>(const VerifyOptions&)>& verify) {
    if (!options.verifies)
        return true;
    const Result<Verification> verification = options.measures.options().and_then(
        [&](const MeasureOptions& measures) { return verify({measures.run, measures.tolerances}); });
    if (verification)
        report.warnOfAll(verification->warnings);
    const Result<void> passed = requireAgreement(verification);
    if (passed)
        report.output += verification->summary + '\n';
    else
        report.fail(passed.error().message + "\nNothing is written.");
    return passed.has_value();
}

std::string filesText(const Saved& saved) {
    std::string text;
    for (const std::filesystem::path& file : saved.files)
        text += (text.empty() ? "" : " and ") + printable(file.string());
    return fmt::format("{} ({})", text, sizeText(saved.bytes));
}

} // namespace opscope
