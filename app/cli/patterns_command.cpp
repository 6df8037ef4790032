#include "app/cli/subcommand.h"
#include "app/console/in_order.h"
#include "app/options/measure_options.h"
#include "core/base/text.h"
#include "core/operations/take_census.h"
#include "core/platform/program_folders.h"
#include "core/report/json_report.h"
#include "core/report/library_report.h"

namespace opscope {
namespace {

constexpr const char* patternsExamples = R"(Examples:
  opscope patterns
  opscope patterns model.onnx --json)";

struct PatternsArguments {
    /// With none, the library is listed.
    std::vector<std::string> models;
    SizeOptions sizes;
    MeasureFlags measures;
    bool json = false;
};

void addPatternsOptions(CLI::App& command, PatternsArguments& options) {
    command.add_option("MODEL", options.models, "ONNX files to take a census of");
    addSizeOptions(command, options.sizes);
    addMeasureOptions(command, options.measures);
    command.add_flag("--json", options.json, "One JSON object on one line");
}

ExitStatus runPatterns(const PatternsArguments& options) {
    const std::vector<LibraryPattern> library = readLibrary(patternFolders());
    if (options.models.empty()) {
        Report report{.output = options.json ? libraryJson(library) + '\n' : libraryText(library)};
        for (const LibraryPattern& pattern : library) {
            if (!pattern.file)
                report.warn(pattern.file.error().message);
        }
        return report.print();
    }
    return reportInOrder(options.models, [&](const std::string& path) {
        Report report;
        const AnalysesPtr analyses = loadMeasured(path, options.sizes, options.measures, report);
        if (!analyses)
            return report;
        const ModelPtr& model = analyses->model();
        const auto warnOfFault = [&](std::size_t place, const Result<Tally>& tally) {
            if (!tally && tally.error().kind != Error::Kind::Unmeasured)
                report.warn(tally.error().message);
            else if (tally && !tally->whyIncomplete.empty())
                report.warn(printable(path + ", " + library[place].name) + ": " + tally->whyIncomplete);
        };
        const auto tallies = takeCensus(analyses, library, {warnOfFault}).value();
        report.output =
            options.json ? censusJson(*model, library, tallies) + '\n' : censusText(*model, library, tallies);
        return report;
    });
}

const Subcommand patternsCommand({.place = 40,
                                  .name = "patterns",
                                  .summary = "List the pattern library, or count each pattern in a model",
                                  .typicalUse = "opscope patterns model.onnx",
                                  .examples = patternsExamples},
                                 addPatternsOptions, runPatterns);

} // namespace
} // namespace opscope
