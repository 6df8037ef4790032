#pragma once

#include "app/console/console.h"
#include "core/operations/match_query.h"
#include "core/operations/query_source.h"

namespace CLI {
class App;
}

namespace opscope {

/// The ways to give a query on the command line.
struct QueryOptions {
    std::optional<std::string> text;
    std::optional<std::string> file;
    std::optional<std::string> pattern;
    std::optional<std::string> start;
    std::optional<std::string> relay;
    std::optional<std::string> end;
    std::optional<std::string> direction;

    bool given() const { return text || file || pattern || start; }
};

void addQueryOptions(CLI::App& command, QueryOptions& query);

QueryInLibrary libraryPattern(const std::string& name);

/// An error's message is complete, with line, column and caret.
Result<GivenQuery> resolveQuery(const QueryOptions& options);

/// Answers a query, and notes in `report` its warnings, that nothing is found, or an error. After an error it
/// gives nothing.
std::optional<Matched> matchAndReport(const AnalysesPtr& analyses, const GivenQuery& query, Report& report,
                                      const MatchOptions& options = {});

} // namespace opscope
