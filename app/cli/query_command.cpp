#include "app/cli/subcommand.h"
#include "app/options/query_options.h"
#include "core/compose/ppq_writer.h"
#include "core/compose/type_warnings.h"
#include "core/operations/picking.h"
#include "core/query/printer.h"
#include "core/report/suggestion_report.h"

namespace opscope {
namespace {

constexpr const char* queryExamples = R"(Examples:
  opscope query model.onnx -f call.py
  opscope query model.onnx -q 'from Conv through Relu to Add' --ppq
  opscope query model.onnx --between /conv1/Conv /layer1/Add
  opscope query model.onnx -q 'from Conv through Relu to Add' --relays
  opscope query model.onnx -q 'find Conv' --wanted /conv1/Conv --unwanted 12

With none of these options, it prints the query in its tidy form.
Exit status: 0 there is something to offer, or the query fits; 1 there is not; 2 an error.)";

struct QueryArguments {
    std::string model;
    SizeOptions sizes;
    QueryOptions query;
    bool json = false;
    bool asPpq = false;
    bool suggestsRelays = false;
    std::vector<std::string> between;
    std::vector<std::string> wanted;
    std::vector<std::string> unwanted;
};

void addQueryCommandOptions(CLI::App& command, QueryArguments& options) {
    command.add_option("MODEL", options.model, "An ONNX file")->required();
    addQueryOptions(command, options.query);
    addSizeOptions(command, options.sizes);
    command.add_flag("--json", options.json, "One JSON object on one line");
    CLI::Option* ppq =
        command.add_flag("--ppq", options.asPpq, "The query as Python for PPQ's search engine");
    CLI::Option* relays =
        command.add_flag("--relays", options.suggestsRelays, "The types that would let more paths through");
    CLI::Option* between =
        command.add_option("--between", options.between, "The walk between two nodes, and wider ones")
            ->expected(2)
            ->option_text("NODE NODE");
    const auto addMarks = [&](const char* name, std::vector<std::string>& nodes, const char* help) {
        command.add_option(name, nodes, help)
            ->allow_extra_args(false)
            ->excludes(ppq, relays, between)
            ->option_text("NODE");
    };
    addMarks("--wanted", options.wanted, "Propose changes that put this node in the answer; may be repeated");
    addMarks("--unwanted", options.unwanted, "Likewise, that keep it out");
    ppq->excludes(relays, between)->option_text(" ");
    relays->excludes(between)->option_text(" ");
}

/// What is printed, and whether it offers anything.
using Offer = Result<std::pair<std::string, bool>>;

Offer offerWalks(const AnalysesPtr& analyses, const QueryArguments& options) {
    if (options.query.given() || options.between.size() != 2)
        return failure("--between takes two nodes and no query");
    const Result<NodeId> one = nodeCalled(*analyses->model(), options.between[0]);
    const Result<NodeId> other = one ? nodeCalled(*analyses->model(), options.between[1]) : one;
    if (!other)
        return errorOf(other);
    return pathsBetween(analyses, *one, *other).map([&](const std::vector<WalkChoice>& choices) {
        return std::pair(walkChoicesReport(choices, options.json), true);
    });
}

Offer offerProposals(const AnalysesPtr& analyses, const std::optional<Query>& query,
                     const QueryArguments& options) {
    std::vector<Mark> marks;
    for (const std::vector<std::string>* names : {&options.wanted, &options.unwanted}) {
        for (const std::string& name : *names) {
            const Result<NodeId> node = nodeCalled(*analyses->model(), name);
            if (!node)
                return errorOf(node);
            marks.push_back({.nodes = {*node}, .isWanted = names == &options.wanted});
        }
    }
    return proposeChanges(analyses, query, marks).map([&](const Proposals& proposals) {
        return std::pair(proposalsReport(*analyses->model(), proposals, options.json),
                         proposals.fitsAlready || !proposals.list.empty());
    });
}

Offer offerFor(const AnalysesPtr& analyses, const Query& query, const QueryArguments& options) {
    if (options.asPpq)
        return ppqCallOf(query, *analyses->model()).map([&](const std::string& python) {
            return std::pair(writtenReport("python", python, options.json), true);
        });
    if (!options.suggestsRelays)
        return std::pair(writtenReport("query", printQuery(query), options.json), true);
    if (query.kind() != QueryKind::Walk)
        return failure("--relays needs a walk");
    return suggestRelays(analyses, query).map([&](const std::vector<RelaySuggestion>& suggestions) {
        return std::pair(relaysReport(suggestions, options.json), !suggestions.empty());
    });
}

Report writeQueries(const QueryArguments& options) {
    Report report;
    const bool hasMarks = !options.wanted.empty() || !options.unwanted.empty();
    std::optional<GivenQuery> given;
    if (options.query.given() || (options.between.empty() && !hasMarks)) {
        Result<GivenQuery> resolved = resolveQuery(options.query);
        if (!resolved)
            return report.fail(resolved.error().message);
        given = std::move(*resolved);
    }
    const ModelPtr model = report.load(options.model, options.sizes);
    if (!model)
        return report;
    if (given)
        report.warnOfAll(unknownTypeWarnings(*model, given->query), given->source);
    const AnalysesPtr analyses = Analyses::of(model);
    const Offer offer = [&] {
        if (options.between.empty() && !hasMarks && given)
            return offerFor(analyses, given->query, options);
        return hasMarks
                   ? offerProposals(analyses, given ? std::optional(given->query) : std::nullopt, options)
                   : offerWalks(analyses, options);
    }();
    if (!offer)
        return report.fail(offer.error().message);
    report.output = offer->first;
    report.status = offer->second ? ExitStatus::Done : ExitStatus::NothingFound;
    return report;
}

ExitStatus runQuery(const QueryArguments& options) {
    return writeQueries(options).print();
}

const Subcommand
    queryCommand({.place = 35,
                  .name = "query",
                  .summary = "Write a query from nodes, from marks or from PPQ's Python, and back",
                  .typicalUse = "opscope query model.onnx --between conv1 relu3",
                  .examples = queryExamples},
                 addQueryCommandOptions, runQuery);

} // namespace
} // namespace opscope
