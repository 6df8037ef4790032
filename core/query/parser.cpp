#include "core/query/parser.h"

#include "core/query/predicate_parser.h"

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/query/expressions.h"
#include "core/query/name_checks.h"
#include "core/query/pattern_parser.h"
#include "core/query/ppq_call.h"
#include <algorithm>
#include <charconv>
#include <limits>
#include <map>
#include <set>

namespace opscope {
namespace {

// No graph has that many nodes, so any larger bound means the same.
constexpr std::uint32_t longest = std::numeric_limits<std::int32_t>::max();

std::uint32_t readCount(TokenStream& tokens, std::string_view wanted) {
    const std::string_view digits = tokens.peek().text;
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos)
        tokens.unexpected(wanted);
    std::uint32_t count = longest;
    std::from_chars(digits.data(), digits.data() + digits.size(), count);
    tokens.take();
    return std::min(count, longest);
}

/// Goes through the optional clauses that end a query, which may come in any order, each once.
class Clauses {
public:
    /// It reads `without constants` itself, which every form has.
    Clauses(TokenStream& tokens, bool& withoutConstants)
        : tokens_(tokens), withoutConstants_(withoutConstants) {}

    bool more() {
        if (!withoutConstants_ && tokens_.accept("without")) {
            tokens_.expect("constants");
            withoutConstants_ = true;
        }
        const Token& clause = tokens_.peek();
        begin_ = clause.range.begin;
        const bool isDirection = clause.is("down") || clause.is("up");
        if (!seen_.insert(isDirection ? "down" : clause.text).second && !clause.is("length")) {
            throw SyntaxError(isDirection ? "the query has a direction already"
                                          : fmt::format("the query has a '{}' already", clause.text),
                              clause.range);
        }
        return clause.kind != Token::Kind::End && !clause.is(")");
    }

    /// Where the clause that was just read stands in the text.
    Origin origin() const { return {{begin_, tokens_.takenEnd()}}; }

private:
    TokenStream& tokens_;
    bool& withoutConstants_;
    std::set<std::string_view> seen_;
    std::size_t begin_ = 0;
};

void readLength(TokenStream& tokens, WalkQuery& walk) {
    const Token& comparison = tokens.peek();
    const bool bindsBelow = comparison.is(">=") || comparison.is(">") || comparison.is("==");
    const bool bindsAbove = comparison.is("<=") || comparison.is("<") || comparison.is("==");
    if (!bindsBelow && !bindsAbove)
        tokens.unexpected("'<=' or '>=' after 'length'");
    tokens.take();

    const std::uint32_t nodes = readCount(tokens, "a whole number of nodes");

    if (bindsBelow)
        walk.minLength =
            std::max(walk.minLength.value_or(0), comparison.is(">") && nodes < longest ? nodes + 1 : nodes);
    if (bindsAbove)
        walk.maxLength =
            std::min(walk.maxLength.value_or(longest), comparison.is("<") && nodes > 0 ? nodes - 1 : nodes);
}

WalkQuery readWalk(TokenStream& tokens) {
    WalkQuery walk;
    walk.start = readPredicate(tokens, Arity::Node);
    for (Clauses clauses(tokens, walk.withoutConstants); clauses.more();) {
        if (tokens.accept("through")) {
            walk.relay = readPredicate(tokens, Arity::Step);
        } else if (tokens.accept("to")) {
            walk.end = readEnd(tokens);
        } else if (tokens.accept("via")) {
            walk.via = readPredicate(tokens, Arity::Node);
        } else if (tokens.accept("length")) {
            readLength(tokens, walk);
            walk.lengthClause = clauses.origin();
        } else if (tokens.accept("greedy")) {
            walk.greedy = true;
        } else if (tokens.peek().is("down") || tokens.peek().is("up")) {
            walk.direction = tokens.take().is("up") ? Direction::Up : Direction::Down;
        } else {
            tokens.unexpected("'and', 'or' or a clause (through, to, down, up, greedy, via, length)");
        }
    }
    return walk;
}

FindQuery readFind(TokenStream& tokens, std::vector<Definition> definitions) {
    FindQuery find{std::move(definitions), readPattern(tokens)};
    for (Clauses clauses(tokens, find.withoutConstants); clauses.more();) {
        if (tokens.accept("where")) {
            find.where = readPredicate(tokens, Arity::Match);
            find.whereClause = clauses.origin();
        } else if (tokens.accept("contained")) {
            find.contained = true;
            find.containedClause = clauses.origin();
        } else if (tokens.accept("greedy")) {
            find.greedy = true;
        } else if (tokens.accept("replace")) {
            find.replacement = readTarget(tokens);
        } else {
            tokens.unexpected("'|' or a clause (where, contained, greedy, replace)");
        }
    }
    return find;
}

RepeatQuery readRepeat(TokenStream& tokens, std::vector<Definition> definitions) {
    RepeatQuery repeat{std::move(definitions), readPattern(tokens)};
    std::vector<Token> mentions;
    const auto readLabel = [&] {
        if (tokens.peek().kind != Token::Kind::Label)
            tokens.unexpected("a label, such as $r");
        return mentions.emplace_back(tokens.take()).content;
    };
    for (Clauses clauses(tokens, repeat.withoutConstants); clauses.more();) {
        if (tokens.accept("next")) {
            repeat.next = readLabel();
        } else if (tokens.accept("first")) {
            repeat.first = readPattern(tokens);
        } else if (tokens.accept("same")) {
            while (repeat.same.empty() || tokens.accept(","))
                repeat.same.push_back(readLabel());
        } else if (tokens.accept("min")) {
            repeat.fewestCells = readCount(tokens, "a whole number of cells");
            repeat.minClause = clauses.origin();
        } else {
            tokens.unexpected("'|' or a clause (next, first, same, min)");
        }
    }
    if (repeat.next.empty())
        tokens.unexpected("'next' and the label at which the chain goes on");
    const std::vector<std::string> labels = labelsOf(Query{repeat});
    for (const Token& mention : mentions)
        checkBound(labels, mention.content, mention.range);
    return repeat;
}

void readEdges(TokenStream& tokens, GraphQuery& graph,
               const std::map<std::string_view, std::uint32_t>& places) {
    const auto readName = [&] {
        const Token& name = tokens.peek();
        const auto found = places.find(name.text);
        if (found == places.end() && (name.kind != Token::Kind::Word || isKeyword(name.text)))
            tokens.unexpected("the name of a node");
        if (found == places.end())
            throw SyntaxError(fmt::format("no node is declared as '{}'", printable(name.text)), name.range);
        tokens.take();
        return found->second;
    };
    while (graph.edges.empty() || tokens.accept(",")) {
        std::size_t begin = tokens.peek().range.begin;
        std::uint32_t from = readName();
        tokens.expect("->");
        for (bool goesOn = true; goesOn; goesOn = tokens.accept("->")) {
            const TextRange target = tokens.peek().range;
            const std::uint32_t to = readName();
            graph.edges.push_back(
                {std::exchange(from, to), to, {{std::exchange(begin, target.begin), target.end}}});
        }
    }
}

GraphQuery readGraph(TokenStream& tokens) {
    GraphQuery graph;
    std::map<std::string_view, std::uint32_t> places;
    while (places.empty() || tokens.accept(",")) {
        const Token& name = tokens.peek();
        if (name.kind != Token::Kind::Word || !tokens.peek(1).is(":"))
            tokens.unexpected("a name and its condition, as in 'a: Conv'");
        if (!places.emplace(name.text, places.size()).second)
            throw SyntaxError(fmt::format("'{}' is declared already", printable(name.text)), name.range);
        tokens.take();
        tokens.take();
        graph.vertices.push_back({std::string(name.text), readPredicate(tokens, Arity::Node)});
    }
    for (Clauses clauses(tokens, graph.withoutConstants); clauses.more();) {
        if (tokens.accept("edges")) {
            readEdges(tokens, graph, places);
        } else if (tokens.accept("exclusive")) {
            graph.exclusive = true;
            graph.exclusiveClause = clauses.origin();
        } else {
            tokens.unexpected("',' or a clause (edges, exclusive)");
        }
    }
    return graph;
}

SearchQuery readSearch(TokenStream& tokens) {
    using enum SearchKind;
    const auto kinds = {Linked, Used, Scoped, Users};
    const auto* kind =
        std::ranges::find_if(kinds, [&](SearchKind one) { return tokens.accept(spelling(one)); });
    if (kind == kinds.end())
        tokens.unexpected("'linked', 'used', 'scoped' or 'users'");
    tokens.expect("from");
    SearchQuery search{*kind, readPredicate(tokens, Arity::Node)};
    for (Clauses clauses(tokens, search.withoutConstants); clauses.more();) {
        if (tokens.accept("stop"))
            search.stop = readPredicate(tokens, Arity::Node);
        else if (tokens.accept("exclude"))
            search.exclude = readPredicate(tokens, Arity::Node);
        else if (tokens.accept("hide"))
            search.hide = readPredicate(tokens, Arity::Node);
        else
            tokens.unexpected("'and', 'or' or a clause (stop, exclude, hide)");
    }
    return search;
}

Query readForm(TokenStream& tokens, std::vector<Definition> definitions) {
    if (tokens.accept("find"))
        return {readFind(tokens, std::move(definitions))};
    if (tokens.accept("repeat"))
        return {readRepeat(tokens, std::move(definitions))};
    if (!definitions.empty())
        tokens.unexpected("'let', 'find' or 'repeat'");
    if (tokens.accept("graph"))
        return {readGraph(tokens)};
    if (tokens.accept("search"))
        return {readSearch(tokens)};
    if (!tokens.accept("from"))
        tokens.unexpected("'from', 'find', 'let', 'repeat', 'graph' or 'search'");
    return {readWalk(tokens)};
}

bool beginsQuery(const Token& token) {
    return std::ranges::any_of(std::array{"let", "from", "find", "repeat", "graph", "search"},
                               [&](const char* word) { return token.is(word); });
}

Query readQuery(TokenStream& tokens);

Let readLet(TokenStream& tokens) {
    const Token& name = tokens.peek();
    if (name.kind != Token::Kind::Word)
        tokens.unexpected("a name, such as 'heavy' for a value or a predicate and '@sum' for a pattern");
    if (!mayNameLet(name.text))
        throw SyntaxError(fmt::format("'{}' has a meaning of its own; choose another name", name.text),
                          name.range);
    if (tokens.scope().hides(name.text))
        throw SyntaxError(fmt::format("'{}' is defined already", printable(name.text)), name.range);
    Let let{std::string(tokens.take().text)};
    tokens.expect("=");
    if (beginsQuery(tokens.peek()))
        throw SyntaxError(
            "a query that gets a name stands in parentheses, as in 'let body = (from Conv to Add)'",
            tokens.peek().range);
    if (tokens.peek().is("(") && beginsQuery(tokens.peek(1))) {
        const TokenStream::Nesting nesting(tokens);
        nesting.descend();
        const std::size_t begin = tokens.take().range.begin;
        Query inner = readQuery(tokens);
        for (const Let& own : inner.lets)
            tokens.scope().forget(own.name);
        tokens.expect(")");
        let.value = answerOf(std::move(inner), {begin, tokens.takenEnd()});
        tokens.checkDepth(let.value.height);
    } else {
        readLetValue(tokens, let);
    }
    tokens.scope().define(let);
    return let;
}

Query readQuery(TokenStream& tokens) {
    std::vector<Definition> definitions;
    std::vector<Let> lets;
    while (tokens.accept("let")) {
        if (tokens.peek().kind != Token::Kind::Reference) {
            lets.push_back(readLet(tokens));
            continue;
        }
        const Token& name = tokens.take();
        tokens.expect("=");
        definitions.push_back({name.content, readPattern(tokens), {name.range}});
    }
    Query query = readForm(tokens, std::move(definitions));
    query.lets = std::move(lets);
    checkNames(query);
    return query;
}

template <typename Read>
auto parseWhole(std::string_view text, std::span<const Let> lets, const Read& read)
    -> Result<decltype(read(std::declval<TokenStream&>()))> {
    try {
        TokenStream tokens(text);
        for (const Let& let : lets)
            tokens.scope().define(let);
        auto parsed = read(tokens);
        if (tokens.peek().kind != Token::Kind::End)
            tokens.unexpected("'and', 'or' or the end of the predicate");
        return parsed;
    } catch (const SyntaxError& error) {
        return failure(error.what(), error.range);
    }
}

} // namespace

Result<Query> parseQuery(std::string_view text) {
    try {
        TokenStream tokens(text);
        if (holdsPpqCall(tokens))
            return readPpqCall(tokens).query;
        Query query = readQuery(tokens);
        if (tokens.peek().kind != Token::Kind::End)
            throw SyntaxError("this bracket closes none", tokens.peek().range);
        query.comments = tokens.comments();
        return query;
    } catch (const SyntaxError& error) {
        return failure(error.what(), error.range);
    }
}

std::optional<Result<PpqCall>> parsePpqCall(std::string_view text) {
    try {
        TokenStream tokens(text);
        if (!holdsPpqCall(tokens))
            return std::nullopt;
        return readPpqCall(tokens);
    } catch (const SyntaxError& error) {
        return failure(error.what(), error.range);
    }
}

Result<Expr> parsePredicate(std::string_view text, Arity arity, std::span<const Let> lets) {
    return parseWhole(text, lets, [&](TokenStream& tokens) { return readPredicate(tokens, arity); });
}

Result<Expr> parseExpression(std::string_view text, Arity arity) {
    return parseWhole(text, {}, [&](TokenStream& tokens) { return readExpression(tokens, arity); });
}

bool meansNoEnd(std::string_view text) {
    const Result<std::optional<Expr>> end = parseWhole(text, {}, readEnd);
    return end && !*end;
}

bool mayNameLet(std::string_view word) {
    constexpr auto taken = std::to_array<std::string_view>(
        {"x", "y", "v", "_", "if", "else", "for", "without", "tensor", "parameter"});
    return isWord(word) && !isKeyword(word) && std::ranges::count(taken, word) == 0;
}

bool isBlankQuery(std::string_view text) {
    return std::ranges::all_of(tokenize(text), [](const Token& token) {
        return token.kind == Token::Kind::Comment || token.kind == Token::Kind::End;
    });
}

} // namespace opscope
