#include "app/cli/query_options.h"

#include "core/base/text.h"
#include "core/match/type_warnings.h"
#include "core/query/library.h"
#include "core/query/parser.h"
#include "core/query/printer.h"
#include "core/query/query_file.h"
#include "ui/workspace/folders.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace opscope {
namespace {

Result<GivenQuery> parsed(std::string source, const std::string& origin) {
    Result<Query> query = parseQuery(source);
    if (!query)
        return failure(origin + ", " + describe(query.error(), source));
    return GivenQuery{std::move(*query), std::move(source)};
}

Result<GivenQuery> fromPredicates(const QueryOptions& options) {
    std::string source;
    const auto add = [&](const std::optional<std::string>& text, Arity arity, const std::string& flag,
                         const std::string& keyword) {
        if (!text || (flag == "--ep" && meansNoEnd(*text)))
            return Result<void>();
        const Result<Expr> predicate = parsePredicate(*text, arity);
        if (!predicate)
            return Result<void>(failure("in " + flag + ", " + describe(predicate.error(), *text)));
        source += keyword + printPredicate(*predicate, arity);
        return Result<void>();
    };
    return add(options.start, Arity::Node, "--sp", "from ")
        .and_then([&] { return add(options.relay, Arity::Step, "--rp", " through "); })
        .and_then([&] { return add(options.end, Arity::Node, "--ep", " to "); })
        .and_then([&] { return parsed(source + (options.direction == "up" ? " up" : ""), "in the query"); });
}

} // namespace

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

Result<GivenQuery> resolveQuery(const QueryOptions& options) {
    if (options.text)
        return parsed(*options.text, "in the query");
    if (options.start)
        return fromPredicates(options);
    const auto fromFile = [](const Result<QueryFile>& file, const std::filesystem::path& path) {
        return file ? parsed(file->source(), printable(path.string())) : errorOf(file);
    };
    if (options.file)
        return fromFile(readQueryFile(*options.file), *options.file);
    if (!options.pattern)
        return failure("a query is needed: -q TEXT, -f FILE.opq, -p LIBRARY-NAME or --sp PREDICATE");
    const Result<LibraryPattern> pattern = findPattern(readLibrary(patternFolders()), *options.pattern);
    if (!pattern)
        return failure(pattern.error().message + " 'opscope patterns' lists them.");
    return fromFile(pattern->file, pattern->path);
}

std::optional<Answer> GivenQuery::run(const Model& model, Report& report) const {
    for (const Diagnostic& warning : unknownTypeWarnings(model, query))
        report.warn(describe(warning, source));
    Result<Answer> answer = Answer::run(model, query);
    if (!answer) {
        report.fail(printable(model.path.string()) + ": " + answer.error().message);
        return std::nullopt;
    }
    if (!answer->complete())
        report.warn(printable(model.path.string()) + ": " + answer->whyIncomplete());
    if (answer->count() == 0)
        report.status = ExitStatus::NothingFound;
    return std::move(*answer);
}

Result<std::vector<NodeId>> pickMatch(const Answer& answer, const std::string& number) {
    const std::optional<BigCount> parsedNumber = BigCount::parse(number);
    if (!parsedNumber || *parsedNumber == 0)
        return failure("--match takes a whole number from 1 up, not '" + printable(number) + "'");
    return answer.pick(*parsedNumber).map_error([](Error error) {
        error.message.insert(0, "--match ");
        return error;
    });
}

Result<NodeId> nodeCalled(const Model& model, const std::string& name) {
    std::vector<std::string> namesakes;
    NodeId named;
    NodeId numbered;
    for (const Node& node : model.nodes) {
        const std::string id = model.idText(node.id);
        if (!name.empty() && node.name == name) {
            named = node.id;
            namesakes.push_back("#" + id);
        }
        if (name == id || name == "#" + id)
            numbered = node.id;
    }
    if (namesakes.size() > 1)
        return failure(printable(fmt::format("several nodes are called '{}'; give one's id: {}", name,
                                             fmt::join(namesakes, ", "))));
    if (named || numbered)
        return named ? named : numbered;
    return failure(fmt::format("the model has no node with the name or id '{}'", printable(name)));
}

} // namespace opscope
