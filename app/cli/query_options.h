#pragma once

#include "app/cli/console.h"
#include "core/match/answer.h"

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

struct GivenQuery {
    Query query;
    /// What the ranges in `query` point into.
    std::string source;

    /// Notes warnings, or an error and then gives nothing.
    std::optional<Answer> run(const Model& model, Report& report) const;
};

/// An error's message is complete, with line, column and caret.
Result<GivenQuery> resolveQuery(const QueryOptions& options);

/// The nodes that `--match` picks with this text.
Result<std::vector<NodeId>> pickMatch(const Answer& answer, const std::string& number);

/// By name, or else by id, which may follow a "#".
Result<NodeId> nodeCalled(const Model& model, const std::string& name);

} // namespace opscope
