#include "app/commands.h"
#include "app/in_order.h"
#include "core/base/text.h"
#include "core/report/json_report.h"
#include "core/report/library_report.h"
#include "ui/workspace/folders.h"

namespace opscope {

ExitStatus runPatterns(const PatternsOptions& options) {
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
        const ModelPtr model = report.load(path);
        if (!model)
            return report;
        std::vector<Result<Tally>> tallies;
        for (const LibraryPattern& pattern : library) {
            if (const Result<Tally>& tally = tallies.emplace_back(tallyOf(*model, pattern)); !tally)
                report.warn(tally.error().message);
            else if (!tally->whyIncomplete.empty())
                report.warn(printable(path + ", " + pattern.name) + ": " + tally->whyIncomplete);
        }
        report.output =
            options.json ? censusJson(*model, library, tallies) + '\n' : censusText(*model, library, tallies);
        return report;
    });
}

} // namespace opscope
