#include "core/operations/query_source.h"

#include "core/base/text.h"
#include "core/query/library.h"
#include "core/query/parser.h"
#include "core/query/printer.h"
#include "core/query/query_file.h"

namespace opscope {
namespace {

Result<GivenQuery> parsedFrom(const std::string& origin, std::string source) {
    Result<Query> query = parseQuery(source);
    if (!query)
        return prefixed(origin + ", ", Result<GivenQuery>(describedFailure(query.error(), source)));
    // Near misses and their fixes are about a query's own clauses, which a call does not have.
    if (parsePpqCall(source))
        return parsedFrom(origin, printQuery(*query));
    return GivenQuery{std::move(*query), std::move(source)};
}

Result<GivenQuery> parsedFile(const Result<QueryFile>& file, const std::filesystem::path& path,
                              const std::string& pattern = {}) {
    if (!file)
        return errorOf(file);
    return parsedFrom(printable(path.string()), file->source()).map([&](GivenQuery given) {
        given.title = file->title;
        given.pattern = pattern;
        return given;
    });
}

Result<GivenQuery> resolved(const QueryAsText& given) {
    return parsedFrom("in the query", given.text);
}

Result<GivenQuery> resolved(const QueryInFile& given) {
    return parsedFile(readQueryFile(given.path), given.path);
}

Result<GivenQuery> resolved(const QueryInLibrary& given) {
    const Result<LibraryPattern> pattern = findPattern(readLibrary(given.folders), given.name);
    if (!pattern)
        return failure(pattern.error().message + (given.advice.empty() ? "" : " ") + given.advice);
    return parsedFile(pattern->file, pattern->path, pattern->name);
}

Result<GivenQuery> resolved(const QueryAsPredicates& given) {
    std::string text;
    const auto add = [&](const QueryAsPredicates::Argument& argument, Arity arity,
                         const std::string& keyword) -> Result<void> {
        if (!argument.text)
            return {};
        const Result<Expr> predicate = parsePredicate(*argument.text, arity);
        if (!predicate)
            return failure("in " + argument.name + ", " + describe(predicate.error(), *argument.text));
        text += keyword + printPredicate(*predicate, arity);
        return {};
    };
    const bool hasEnd = given.end.text && !meansNoEnd(*given.end.text);
    return add(given.start, Arity::Node, "from ")
        .and_then([&] { return add(given.relay, Arity::Step, " through "); })
        .and_then([&] { return hasEnd ? add(given.end, Arity::Node, " to ") : Result<void>(); })
        .and_then(
            [&] { return resolved(QueryAsText{text + (given.direction == Direction::Up ? " up" : "")}); });
}

} // namespace

QuerySource queryOrPattern(const std::string& text, QueryInLibrary library) {
    const bool isOneWord = !text.empty() && std::ranges::all_of(text, [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '-' || letter == '_';
    });
    if (!isOneWord)
        return QueryAsText{text};
    library.name = text;
    return library;
}

Result<GivenQuery> resolveQuery(const QuerySource& source) {
    return std::visit([](const auto& given) { return resolved(given); }, source);
}

} // namespace opscope
