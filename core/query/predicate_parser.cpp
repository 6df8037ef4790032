#include "core/query/predicate_parser.h"

#include "core/base/limits.h"
#include "core/query/expression_parser.h"
#include "core/query/expressions.h"

#include <algorithm>
#include <charconv>

namespace opscope {
namespace {

Expr numberOf(const Token& token) {
    std::string digits(token.text);
    std::erase(digits, '_');
    const char* const end = digits.data() + digits.size();
    std::int64_t integer = 0;
    if (const auto read = std::from_chars(digits.data(), end, integer);
        read.ec == std::errc() && read.ptr == end)
        return literalOf(integer, token.range);
    double real = 0;
    const auto read = std::from_chars(digits.data(), end, real);
    if (read.ec != std::errc() || read.ptr != end)
        throw SyntaxError(read.ptr == end ? "this number is out of range" : "this is not a number",
                          token.range);
    return literalOf(real, token.range);
}

std::vector<Expr> subjectsOf(Arity arity) {
    return arity == Arity::Step ? listOf(subjectOf(Subject::X), subjectOf(Subject::Y))
                                : listOf(subjectOf(Subject::X));
}

} // namespace

std::vector<std::string> readParameters(TokenStream& tokens) {
    std::vector<std::string> names;
    while (names.empty() || (names.size() < limits::names && tokens.accept(","))) {
        if (tokens.peek().kind != Token::Kind::Word)
            tokens.unexpected("a parameter's name");
        if (std::ranges::count(names, tokens.peek().text) > 0)
            throw SyntaxError("two parameters have this name", tokens.peek().range);
        names.emplace_back(tokens.take().text);
    }
    tokens.expect(":");
    return names;
}

Literal readNumber(TokenStream& tokens) {
    const bool negative = tokens.accept("-");
    if (!negative)
        tokens.accept("+");
    if (tokens.peek().kind != Token::Kind::Number)
        tokens.unexpected("a number");
    const Literal number = numberOf(tokens.take()).literal;
    if (const auto* integer = std::get_if<std::int64_t>(&number))
        return negative ? -*integer : *integer;
    return negative ? -std::get<double>(number) : std::get<double>(number);
}

Expr readExpression(TokenStream& tokens, Arity arity) {
    return ExpressionParser(tokens, arity, subjectsOf(arity)).predicate();
}

Expr readPredicate(TokenStream& tokens, Arity arity) {
    Expr predicate = readExpression(tokens, arity);
    readAsCondition(predicate, subjectOf(bareSubject(arity)), tokens.scope().isTakenInPrint("type"));
    return predicate;
}

Expr readNameAsGuard(TokenStream& tokens) {
    Expr guard = ExpressionParser(tokens, Arity::Guard, subjectsOf(Arity::Guard)).nameUse();
    readAsCondition(guard, subjectOf(Subject::X), tokens.scope().isTakenInPrint("type"));
    return guard;
}

std::optional<Expr> readEnd(TokenStream& tokens) {
    const bool isLambda = tokens.peek().is("lambda");
    Expr end = readExpression(tokens, Arity::Node);
    if (isNone(meaningOf(end)) && !isLambda)
        return std::nullopt;
    readAsCondition(end, subjectOf(Subject::X), tokens.scope().isTakenInPrint("type"));
    return end;
}

void readLetValue(TokenStream& tokens, Let& let) {
    if (!tokens.accept("lambda")) {
        let.value = readExpression(tokens, Arity::Node);
        return;
    }
    const Scope::Frame frame(tokens.scope());
    std::vector<Expr> parameters;
    for (const std::string& name : readParameters(tokens)) {
        let.parameters.push_back(name);
        frame.bindParameter(name);
        parameters.push_back(tokens.scope().findLocal(name)->value);
    }
    let.value = ExpressionParser(tokens, Arity::Node, std::move(parameters), true).predicate();
}

} // namespace opscope
