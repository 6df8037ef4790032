#include "app/options/query_options.h"

#include "core/base/text.h"
#include "core/platform/program_folders.h"

#include <CLI/CLI.hpp>

namespace opscope {

void addQueryOptions(CLI::App& command, QueryOptions& query) {
    const std::string group = "Query";
    CLI::Option* text = command.add_option("-q,--query", query.text, "The query as text")->group(group);
    CLI::Option* file =
        command.add_option("-f,--file", query.file, "The query from an .opq file")->group(group);
    CLI::Option* pattern =
        command.add_option("-p,--pattern", query.pattern, "A pattern from the library")->group(group);
    CLI::Option* start =
        command.add_option("--sp", query.start, "Where a path starts; a PPQ lambda will do")->group(group);
    // Without a text of its own, each option's help would list all that it excludes or needs.
    text->excludes(file, pattern, start)->option_text("TEXT");
    file->excludes(pattern, start)->option_text("FILE");
    pattern->excludes(start)->option_text("NAME");
    start->option_text("PREDICATE");
    command.add_option("--rp", query.relay, "Which steps it may take (default: any)")
        ->option_text("PREDICATE")
        ->needs(start)
        ->group(group);
    command.add_option("--ep", query.end, "Where it ends (default, or None: where it cannot go on)")
        ->option_text("PREDICATE")
        ->needs(start)
        ->group(group);
    command.add_option("--direction", query.direction, "down, toward the outputs (the default), or up")
        ->transform(CLI::IsMember({"up", "down"}, CLI::ignore_case))
        ->option_text("up|down")
        ->needs(start)
        ->group(group);
}

QueryInLibrary libraryPattern(const std::string& name) {
    return {name, patternFolders(), "'opscope patterns' lists them."};
}

Result<GivenQuery> resolveQuery(const QueryOptions& options) {
    if (options.text)
        return resolveQuery(QueryAsText{*options.text});
    if (options.start)
        return resolveQuery(QueryAsPredicates{{"--sp", options.start},
                                              {"--rp", options.relay},
                                              {"--ep", options.end},
                                              options.direction == "up" ? Direction::Up : Direction::Down});
    if (options.file)
        return resolveQuery(QueryInFile{*options.file});
    if (options.pattern)
        return resolveQuery(libraryPattern(*options.pattern));
    return failure("a query is needed: -q TEXT, -f FILE.opq, -p LIBRARY-NAME or --sp PREDICATE");
}

std::optional<Matched> matchAndReport(const AnalysesPtr& analyses, const GivenQuery& query, Report& report,
                                      const MatchOptions& options) {
    auto [matched, warnings] = matchQuery(analyses, query.query, options);
    report.warnOfAll(warnings, query.source);
    const std::string aboutModel = printable(analyses->model()->path.string()) + ": ";
    if (!matched) {
        report.fail(aboutModel + matched.error().message);
        return std::nullopt;
    }
    if (!matched->answer->complete())
        report.warn(aboutModel + matched->answer->whyIncomplete());
    if (matched->answer->count() == 0)
        report.status = ExitStatus::NothingFound;
    return std::move(*matched);
}

} // namespace opscope
