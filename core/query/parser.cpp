#include "core/query/parser.h"

#include "core/query/predicate_parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <set>

namespace opscope {
namespace {

void readLength(TokenStream& tokens, WalkQuery& walk) {
    const Token& comparison = tokens.peek();
    const bool bindsBelow = comparison.is(">=") || comparison.is(">") || comparison.is("==");
    const bool bindsAbove = comparison.is("<=") || comparison.is("<") || comparison.is("==");
    if (!bindsBelow && !bindsAbove)
        tokens.unexpected("'<=' or '>=' after 'length'");
    tokens.take();

    const std::string_view digits = tokens.peek().text;
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos)
        tokens.unexpected("a whole number of nodes");
    // No graph has that many nodes, so any larger bound means the same.
    constexpr std::uint32_t longest = std::numeric_limits<std::int32_t>::max();
    std::uint32_t nodes = longest;
    std::from_chars(digits.data(), digits.data() + digits.size(), nodes);
    nodes = std::min(nodes, longest);
    tokens.take();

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
    std::set<std::string_view> seen;
    while (tokens.peek().kind != Token::Kind::End) {
        const Token& clause = tokens.peek();
        const bool isDirection = clause.is("down") || clause.is("up");
        if (!seen.insert(isDirection ? "down" : clause.text).second && !clause.is("length")) {
            throw SyntaxError(isDirection ? "the query has a direction already"
                                          : fmt::format("the query has a '{}' already", clause.text),
                              clause.range);
        }
        if (tokens.accept("through"))
            walk.relay = readPredicate(tokens, Arity::Step);
        else if (tokens.accept("to"))
            walk.end = readPredicate(tokens, Arity::Node);
        else if (tokens.accept("via"))
            walk.via = readPredicate(tokens, Arity::Node);
        else if (tokens.accept("length"))
            readLength(tokens, walk);
        else if (tokens.accept("greedy"))
            walk.greedy = true;
        else if (isDirection)
            walk.direction = tokens.take().is("up") ? Direction::Up : Direction::Down;
        else
            tokens.unexpected("'and', 'or' or a clause (through, to, down, up, greedy, via, length)");
    }
    return walk;
}

} // namespace

Result<Query> parseQuery(std::string_view text) {
    try {
        TokenStream tokens(text);
        for (const std::string_view form : {"find", "let", "repeat", "graph", "search"}) {
            if (tokens.peek().is(form))
                return failure(
                    fmt::format("this version has no '{}'; it answers walks, which start with 'from'", form),
                    tokens.peek().range);
        }
        tokens.expect("from");
        return Query{readWalk(tokens), tokens.comments()};
    } catch (const SyntaxError& error) {
        return failure(error.what(), error.range);
    }
}

Result<Expr> parsePredicate(std::string_view text, Arity arity) {
    try {
        TokenStream tokens(text);
        Expr predicate = readPredicate(tokens, arity);
        if (tokens.peek().kind != Token::Kind::End)
            tokens.unexpected("'and', 'or' or the end of the predicate");
        return predicate;
    } catch (const SyntaxError& error) {
        return failure(error.what(), error.range);
    }
}

bool isBlankQuery(std::string_view text) {
    return std::ranges::all_of(tokenize(text), [](const Token& token) {
        return token.kind == Token::Kind::Comment || token.kind == Token::Kind::End;
    });
}

} // namespace opscope
