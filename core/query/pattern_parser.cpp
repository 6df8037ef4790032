#include "core/query/pattern_parser.h"

#include "core/base/text.h"
#include "core/query/expressions.h"
#include "core/query/numbers.h"
#include "core/query/predicate_parser.h"

#include <fmt/format.h>

#include <algorithm>

namespace opscope {
namespace {

using PatternKind = Pattern::Kind;

bool startsNumber(const Token& token) {
    return token.kind == Token::Kind::Number || token.is("-") || token.is("+");
}

bool startsType(const Token& token) {
    return token.kind == Token::Kind::Type || (token.kind == Token::Kind::Word && !isKeyword(token.text));
}

bool startsNewConstant(const TokenStream& tokens) {
    return (tokens.peek().is("tensor") || tokens.peek().is("parameter")) && tokens.peek(1).is("(");
}

TypeName readType(TokenStream& tokens) {
    if (!startsType(tokens.peek()))
        tokens.unexpected("an operator type");
    const Token& token = tokens.take();
    return {token.domain, token.content, {token.range}, tokens.scope().isTakenInPrint(token.content)};
}

/// Calls `readItem` for each item of a comma-separated list, up to and with `close`.
template <typename Read>
void readItems(TokenStream& tokens, std::string_view close, const Read& readItem) {
    while (!tokens.accept(close)) {
        readItem();
        if (!tokens.accept(",") && !tokens.peek().is(close))
            tokens.unexpected(fmt::format("',' or '{}'", close));
    }
}

Pattern wrapped(PatternKind kind, Pattern inner) {
    Pattern outer{.kind = kind, .origin = inner.origin};
    outer.operands.push_back(std::move(inner));
    return outer;
}

class PatternParser {
public:
    explicit PatternParser(TokenStream& tokens) : tokens_(tokens) {}

    Pattern alternatives() {
        Pattern first = prefixed();
        if (!tokens_.peek().is("|"))
            return first;
        Pattern either = wrapped(PatternKind::Either, std::move(first));
        while (tokens_.accept("|"))
            either.operands.push_back(prefixed());
        either.origin.end = tokens_.takenEnd();
        return either;
    }

private:
    Pattern prefixed() {
        const TokenStream::Nesting nesting(tokens_);
        nesting.descend();
        const std::size_t begin = tokens_.peek().range.begin;
        Pattern pattern;
        if (tokens_.accept("!")) {
            pattern = wrapped(PatternKind::Not, prefixed());
        } else if (tokens_.peek().kind == Token::Kind::Label) {
            pattern = labelled();
        } else {
            pattern = atom();
            pattern.origin = {{begin, tokens_.takenEnd()}};
        }
        while (tokens_.peek().is("[")) {
            nesting.descend();
            if (pattern.guard || pattern.listsInputs)
                pattern = wrapped(PatternKind::Either, std::move(pattern));
            readGuard(pattern);
        }
        pattern.origin = {{begin, tokens_.takenEnd()}};
        return pattern;
    }

    Pattern labelled() {
        Pattern outer{.label = tokens_.take().content};
        if (tokens_.peek().is("["))
            readGuard(outer);
        if (!tokens_.accept(":"))
            return outer;
        Pattern inner = prefixed();
        if (inner.label.empty() && !outer.guard) {
            inner.label = outer.label;
            return inner;
        }
        outer.kind = PatternKind::Either;
        outer.operands.push_back(std::move(inner));
        return outer;
    }

    void readGuard(Pattern& pattern) {
        const std::size_t begin = tokens_.take().range.begin;
        pattern.guard = readPredicate(tokens_, Arity::Guard);
        tokens_.expect("]");
        pattern.guardClause = {{begin, tokens_.takenEnd()}};
    }

    Pattern atom() {
        const Token& token = tokens_.peek();
        if (tokens_.accept("(")) {
            Pattern inner = alternatives();
            tokens_.expect(")");
            return inner;
        }
        if (tokens_.accept("_"))
            return {};
        if (tokens_.accept("const"))
            return {.kind = PatternKind::Constant};
        if (tokens_.accept("input"))
            return {.kind = PatternKind::Input};
        if (token.kind == Token::Kind::Reference)
            return {.kind = PatternKind::Named, .name = tokens_.take().content};
        if (startsNumber(token)) {
            const std::string_view spelling = tokens_.peek(token.kind == Token::Kind::Number ? 0 : 1).text;
            Pattern number{.kind = PatternKind::Number, .number = readNumber(tokens_)};
            noteDigits(number, spelling);
            return number;
        }
        if (startsNewConstant(tokens_)) {
            throw SyntaxError(
                fmt::format("{}(...) makes a new value, so it belongs after 'replace'; to match "
                            "a constant, write 'const'",
                            token.text),
                token.range);
        }
        if (token.is("..."))
            throw SyntaxError("'...' stands alone among an operator's inputs", token.range);
        if (token.is("any"))
            throw SyntaxError("in a pattern, '_' is any value and 'op' any operator", token.range);
        if (!token.is("op") && !token.is("{") && !startsType(token))
            tokens_.unexpected("a pattern");
        return operation();
    }

    Pattern operation() {
        const std::size_t begin = tokens_.peek().range.begin;
        Pattern pattern{.kind = PatternKind::Operator};
        if (tokens_.accept("{")) {
            if (tokens_.peek().is("}"))
                tokens_.unexpected("an operator type");
            readItems(tokens_, "}", [&] { pattern.types.push_back(readType(tokens_)); });
        } else if (tokens_.peek().kind == Token::Kind::Word && tokens_.scope().hides(tokens_.peek().text)) {
            pattern.guard = readNameAsGuard(tokens_);
            pattern.guardClause = {{begin, tokens_.takenEnd()}};
        } else if (!tokens_.accept("op")) {
            pattern.types.push_back(readType(tokens_));
        }
        if (tokens_.peek().is("[")) {
            std::optional<Expr> named = std::move(pattern.guard);
            readGuard(pattern);
            if (named && pattern.guard)
                pattern.guard =
                    junctionOf(Expr::Kind::And, listOf(std::move(*named), std::move(*pattern.guard)));
        }
        pattern.head = {{begin, tokens_.takenEnd()}};
        if (tokens_.peek().is("?") || tokens_.peek().is("*"))
            readRun(pattern);
        else if (tokens_.accept("("))
            readInputs(pattern);
        return pattern;
    }

    void readRun(Pattern& pattern) {
        pattern.count = tokens_.take().is("?") ? Pattern::Count::Optional : Pattern::Count::AnyNumber;
        if (tokens_.peek().is("[") && !pattern.guard)
            readGuard(pattern);
        if (!tokens_.accept("("))
            tokens_.unexpected("'(' and the pattern that lies behind it, as in Cast?(_)");
        pattern.listsInputs = true;
        pattern.operands.push_back(alternatives());
        if (tokens_.peek().is(","))
            throw SyntaxError("'?' and '*' follow input 0, so they take one pattern", tokens_.peek().range);
        tokens_.expect(")");
    }

    void readInputs(Pattern& pattern) {
        pattern.listsInputs = true;
        readItems(tokens_, ")", [&] {
            pattern.operands.push_back(tokens_.peek().is("...") ? Pattern{.kind = PatternKind::Rest,
                                                                          .origin = {tokens_.take().range}}
                                                                : alternatives());
        });
    }

    TokenStream& tokens_;
};

void readSetting(TokenStream& tokens, Target& target) {
    std::string name;
    if (tokens.peek().kind == Token::Kind::Word && tokens.peek(1).is("=")) {
        name = tokens.peek().text;
        if (std::ranges::count(target.settings, name, &Target::Setting::name) > 0)
            throw SyntaxError(fmt::format("'{}' is given already", printable(name)), tokens.peek().range);
        tokens.take();
        tokens.take();
    } else if (target.kind == Target::Kind::Operator) {
        tokens.unexpected("an attribute and its value, as in 'axis = 1'");
    }
    target.settings.push_back({std::move(name), readExpression(tokens, Arity::Match)});
}

} // namespace

Pattern readPattern(TokenStream& tokens) {
    return PatternParser(tokens).alternatives();
}

Target readTarget(TokenStream& tokens) {
    const TokenStream::Nesting nesting(tokens);
    nesting.descend();
    const Token& token = tokens.peek();
    Target target;
    if (token.kind == Token::Kind::Label) {
        target.label = tokens.take().content;
    } else if (tokens.accept("_")) {
        target.kind = Target::Kind::Empty;
    } else if (startsNumber(token)) {
        target.kind = Target::Kind::Number;
        target.number = readNumber(tokens);
    } else if (startsNewConstant(tokens)) {
        target.kind = tokens.take().is("tensor") ? Target::Kind::Tensor : Target::Kind::Parameter;
        tokens.take();
        readItems(tokens, ")", [&] { readSetting(tokens, target); });
    } else if (startsType(token)) {
        target.kind = Target::Kind::Operator;
        target.type = readType(tokens);
        if (tokens.accept("{"))
            readItems(tokens, "}", [&] { readSetting(tokens, target); });
        tokens.expect("(");
        readItems(tokens, ")", [&] { target.operands.push_back(readTarget(tokens)); });
    } else {
        tokens.unexpected("a label, an operator, a number, tensor(...) or parameter(...)");
    }
    target.origin = {{token.range.begin, tokens.takenEnd()}};
    return target;
}

} // namespace opscope
