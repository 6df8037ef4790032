#include "app/query_options.h"

#include "core/base/text.h"
#include "core/match/type_warnings.h"
#include "core/query/parser.h"
#include "core/query/printer.h"
#include "core/query/query_file.h"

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
        if (!text)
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

Result<GivenQuery> resolveQuery(const QueryOptions& options) {
    if (options.text)
        return parsed(*options.text, "in the query");
    if (options.start)
        return fromPredicates(options);
    if (!options.file)
        return failure("a query is needed: -q TEXT, -f FILE.opq, or --sp PREDICATE");
    return readQueryFile(*options.file).and_then([&](const QueryFile& file) {
        // Blank lines in place of the header keep the line numbers those of the file.
        return parsed(std::string(file.headerLines, '\n') + file.query, printable(*options.file));
    });
}

std::optional<Walk> GivenQuery::run(const Model& model, Report& report) const {
    for (const Diagnostic& warning : unknownTypeWarnings(model, query))
        report.warn(describe(warning, source));
    Result<Walk> walk = Walk::run(model, rulesOf(model, query.walk()));
    if (!walk) {
        report.fail(printable(model.path.string()) + ": " + walk.error().message);
        return std::nullopt;
    }
    if (walk->opset().empty())
        report.status = ExitStatus::NothingFound;
    return std::move(*walk);
}

} // namespace opscope
