#include "core/query/predicate_parser.h"

#include "core/base/text.h"
#include "core/query/checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace opscope {
namespace {

using ExprKind = Expr::Kind;

Expr literalOf(Literal literal, TextRange range) {
    constexpr std::array sorts{Sort::Any, Sort::Boolean, Sort::Number, Sort::Number, Sort::String};
    return {.sort = sorts[literal.index()], .literal = std::move(literal), .origin = {range}};
}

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

template <typename... Exprs>
std::vector<Expr> listOf(Exprs... exprs) {
    std::vector<Expr> list;
    (list.push_back(std::move(exprs)), ...);
    return list;
}

Expr subjectOf(Subject subject, TextRange range) {
    return {.kind = ExprKind::Subject,
            .sort = subject == Subject::V ? Sort::Value : Sort::Node,
            .subject = subject,
            .origin = {range}};
}

bool isString(const Expr& expr) {
    return std::holds_alternative<std::string>(expr.literal);
}

bool isNone(const Expr& expr) {
    return expr.kind == ExprKind::Literal && std::holds_alternative<std::monostate>(expr.literal);
}

/// In Python a string that stands for a condition would simply be true.
void readAsCondition(Expr& expr, Arity arity) {
    if (expr.kind == ExprKind::And || expr.kind == ExprKind::Or || expr.kind == ExprKind::Not) {
        for (Expr& operand : expr.operands)
            readAsCondition(operand, arity);
    } else if (reasonOf(expr) != nullptr) {
        readAsCondition(expr.operands.front(), arity);
    } else if (isNone(expr)) {
        expr = literalOf(false, expr.origin);
    } else if (isString(expr) || ((expr.kind == ExprKind::List || expr.kind == ExprKind::Set) &&
                                  !expr.operands.empty() && std::ranges::all_of(expr.operands, isString))) {
        const Origin origin = expr.origin;
        const Operation operation = isString(expr) ? Operation::Equal : Operation::In;
        Expr type{.kind = ExprKind::Field,
                  .sort = Sort::String,
                  .field = "type",
                  .operands = listOf(subjectOf(bareSubject(arity), origin)),
                  .origin = origin,
                  .height = 1};
        expr = {.kind = ExprKind::Compare,
                .sort = Sort::Boolean,
                .operations = {operation},
                .operands = listOf(std::move(type), std::move(expr)),
                .origin = origin};
    }
    for (const Expr& operand : expr.operands)
        expr.height = std::max(expr.height, operand.height + 1);
}

class PredicateParser {
public:
    PredicateParser(TokenStream& tokens, Arity arity) : tokens_(tokens), arity_(arity) {
        parameters_.resize(arity == Arity::Step ? 2 : 1);
    }

    Expr predicate() {
        if (tokens_.peek().is("lambda"))
            lambdaHead();
        return disjunction();
    }

private:
    Expr make(ExprKind kind, Sort sort, std::size_t begin, std::vector<Expr> operands) const {
        // A chain such as a + b + c deepens its left operand, after the parser has come back from that.
        int height = 0;
        for (const Expr& operand : operands)
            height = std::max(height, operand.height + 1);
        tokens_.checkDepth(height);
        return {.kind = kind,
                .sort = sort,
                .operands = std::move(operands),
                .origin = {{begin, tokens_.takenEnd()}},
                .height = height};
    }

    void lambdaHead() {
        const std::size_t begin = tokens_.take().range.begin;
        std::vector<std::string_view> names;
        while (names.empty() || tokens_.accept(",")) {
            if (tokens_.peek().kind != Token::Kind::Word)
                tokens_.unexpected("a parameter's name");
            names.push_back(tokens_.take().text);
        }
        if (names.size() != parameters_.size() || (names.size() == 2 && names[0] == names[1])) {
            throw SyntaxError(arity_ == Arity::Step
                                  ? "a relay takes two parameters: the node left and the node reached"
                                  : "this predicate takes one parameter: the node",
                              {begin, tokens_.takenEnd()});
        }
        tokens_.expect(":");
        parameters_ = names;
    }

    Expr junction(ExprKind kind, std::string_view word, Expr (PredicateParser::*operand)()) {
        Expr first = (this->*operand)();
        if (!tokens_.peek().is(word))
            return first;
        const std::size_t begin = first.origin.begin;
        std::vector<Expr> operands = listOf(std::move(first));
        while (tokens_.accept(word))
            operands.push_back((this->*operand)());
        return make(kind, Sort::Any, begin, std::move(operands));
    }

    Expr disjunction() {
        const TokenStream::Nesting nesting(tokens_);
        nesting.descend();
        return junction(ExprKind::Or, "or", &PredicateParser::conjunction);
    }

    Expr conjunction() { return junction(ExprKind::And, "and", &PredicateParser::negation); }

    Expr negation() {
        if (!tokens_.peek().is("not"))
            return comparison();
        const TokenStream::Nesting nesting(tokens_);
        nesting.descend();
        const std::size_t begin = tokens_.take().range.begin;
        std::vector<Expr> operands = listOf(negation());
        return make(ExprKind::Not, Sort::Boolean, begin, std::move(operands));
    }

    std::optional<Operation> acceptOneOf(std::initializer_list<Operation> operations) {
        const auto* found =
            std::ranges::find_if(operations, [&](Operation one) { return tokens_.accept(spelling(one)); });
        return found == operations.end() ? std::nullopt : std::optional(*found);
    }

    std::optional<Operation> acceptComparison() {
        using enum Operation;
        if (tokens_.accept("is"))
            return tokens_.accept("not") ? IsNot : Is;
        if (tokens_.peek().is("not") && tokens_.peek(1).is("in")) {
            tokens_.take();
            tokens_.take();
            return NotIn;
        }
        return acceptOneOf({Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, In, Matches});
    }

    Expr comparison() {
        std::vector<Expr> operands = listOf(alternatives());
        std::vector<Operation> operations;
        while (const std::optional<Operation> operation = acceptComparison()) {
            operations.push_back(*operation);
            operands.push_back(alternatives());
            checkComparison(operands[operands.size() - 2], *operation, operands.back());
        }
        if (operations.empty())
            return std::move(operands.front());
        const std::size_t begin = operands.front().origin.begin;
        Expr chain = make(ExprKind::Compare, Sort::Boolean, begin, std::move(operands));
        chain.operations = std::move(operations);
        return chain;
    }

    Expr alternatives() {
        Expr first = sum();
        while (tokens_.accept("|")) {
            const Expr next = sum();
            if (first.kind != ExprKind::Types || next.kind != ExprKind::Types) {
                throw SyntaxError("'|' joins operator types; between other conditions write 'or'",
                                  first.kind != ExprKind::Types ? first.origin : next.origin);
            }
            first.types.insert(first.types.end(), next.types.begin(), next.types.end());
            first.origin.end = next.origin.end;
        }
        return first;
    }

    Expr arithmetic(Expr left, Operation operation, Expr right) const {
        checkNotAType(left);
        checkNotAType(right);
        const std::size_t begin = left.origin.begin;
        Expr result = make(ExprKind::Arithmetic, Sort::Any, begin, listOf(std::move(left), std::move(right)));
        result.operations = {operation};
        return result;
    }

    Expr leftToRight(std::initializer_list<Operation> operations, Expr (PredicateParser::*operand)()) {
        const TokenStream::Nesting nesting(tokens_);
        Expr left = (this->*operand)();
        while (const std::optional<Operation> operation = acceptOneOf(operations)) {
            nesting.descend();
            Expr right = (this->*operand)();
            left = arithmetic(std::move(left), *operation, std::move(right));
        }
        return left;
    }

    Expr sum() { return leftToRight({Operation::Add, Operation::Subtract}, &PredicateParser::product); }

    Expr product() {
        using enum Operation;
        return leftToRight({Multiply, Divide, FloorDivide, Modulo}, &PredicateParser::signedTerm);
    }

    Expr signedTerm() {
        if (!tokens_.peek().is("-") && !tokens_.peek().is("+"))
            return power();
        const TokenStream::Nesting nesting(tokens_);
        nesting.descend();
        const Token& sign = tokens_.take();
        Expr operand = signedTerm();
        checkNotAType(operand);
        const TextRange range{sign.range.begin, tokens_.takenEnd()};
        if (sign.is("+"))
            return operand;
        if (const auto* integer = std::get_if<std::int64_t>(&operand.literal))
            return literalOf(-*integer, range);
        if (const auto* real = std::get_if<double>(&operand.literal))
            return literalOf(-*real, range);
        return make(ExprKind::Negate, Sort::Number, range.begin, listOf(std::move(operand)));
    }

    Expr power() {
        Expr base = postfix();
        if (!tokens_.accept("**"))
            return base;
        const TokenStream::Nesting nesting(tokens_);
        nesting.descend();
        Expr exponent = signedTerm();
        return arithmetic(std::move(base), Operation::Power, std::move(exponent));
    }

    Expr postfix() {
        const TokenStream::Nesting nesting(tokens_);
        Expr result = atom();
        while (tokens_.peek().is(".") || tokens_.peek().is("[")) {
            nesting.descend();
            checkNotAType(result);
            result = tokens_.take().is(".") ? member(std::move(result)) : subscript(std::move(result));
        }
        return result;
    }

    const Token& nameAfterDot() {
        if (tokens_.peek().kind != Token::Kind::Word)
            tokens_.unexpected("a name after the dot");
        return tokens_.take();
    }

    Expr member(Expr owner) {
        const Token& name = nameAfterDot();
        const std::size_t begin = owner.origin.begin;
        if (tokens_.peek().is("("))
            return call(name, true, begin, listOf(std::move(owner)));
        if (owner.sort == Sort::Attributes)
            return make(ExprKind::Index, Sort::Any, begin,
                        listOf(std::move(owner), literalOf(std::string(name.text), name.range)));
        return fieldOf(std::move(owner), name, begin);
    }

    /// `first` is the first word of the field's name, and has been taken.
    Expr fieldOf(Expr owner, const Token& first, std::size_t begin) {
        std::string name(first.text);
        if (firstFieldIn(owner.sort, name) != nullptr && tokens_.accept("."))
            name.append(".").append(nameAfterDot().text);
        const FieldInfo& info = checkedField(owner.sort, name, {first.range.begin, tokens_.takenEnd()});
        Expr result = make(ExprKind::Field, info.sort, begin, listOf(std::move(owner)));
        result.field = info.synonymOf.empty() ? info.name : info.synonymOf;
        return result;
    }

    Expr subscript(Expr list) {
        checkIndexable(list);
        const std::size_t begin = list.origin.begin;
        const Sort sort = list.sort;
        const auto bound = [&](std::string_view after) {
            return tokens_.peek().is(after) ? literalOf({}, tokens_.peek().range) : disjunction();
        };
        std::vector<Expr> operands = listOf(std::move(list), bound(":"));
        const bool isSlice = tokens_.accept(":");
        if (isSlice)
            operands.push_back(bound("]"));
        tokens_.expect("]");
        std::ranges::for_each(operands, checkNotAType);
        return make(isSlice ? ExprKind::Slice : ExprKind::Index, isSlice ? sort : elementSort(sort), begin,
                    std::move(operands));
    }

    /// The rest of a comma-separated list, appended to `items`.
    void itemsUntil(std::string_view close, std::vector<Expr>& items) {
        while (!tokens_.accept(close)) {
            items.push_back(disjunction());
            if (!tokens_.accept(",") && !tokens_.peek().is(close))
                tokens_.unexpected(fmt::format("',' or '{}'", close));
        }
    }

    Expr call(const Token& name, bool isMethod, std::size_t begin, std::vector<Expr> operands) {
        const FunctionInfo& info = checkedFunction(name, isMethod);
        tokens_.expect("(");
        itemsUntil(")", operands);
        Expr result = make(ExprKind::Call, info.sort, begin, std::move(operands));
        result.function = info.function;
        checkCall(result);
        return result;
    }

    Expr collection(ExprKind kind, std::size_t begin, std::string_view close, std::vector<Expr> items) {
        itemsUntil(close, items);
        std::ranges::for_each(items, checkNotAType);
        return make(kind, Sort::List, begin, std::move(items));
    }

    Expr parenthesized(std::size_t begin) {
        if (tokens_.peek().is(")"))
            return collection(ExprKind::List, begin, ")", {});
        Expr inner = disjunction();
        if (tokens_.accept(","))
            return collection(ExprKind::List, begin, ")", listOf(std::move(inner)));
        tokens_.expect(")");
        return inner;
    }

    Expr atom() {
        const Token& token = tokens_.peek();
        if (token.kind == Token::Kind::Word)
            return word();
        if (token.kind == Token::Kind::Type)
            return typeTest();
        if (token.kind == Token::Kind::Label)
            return label();
        if (token.kind == Token::Kind::Number)
            return numberOf(tokens_.take());
        if (token.kind == Token::Kind::String)
            return literalOf(tokens_.take().content, token.range);
        if (tokens_.accept("("))
            return parenthesized(token.range.begin);
        if (tokens_.accept("["))
            return collection(ExprKind::List, token.range.begin, "]", {});
        if (tokens_.accept("{"))
            return collection(ExprKind::Set, token.range.begin, "}", {});
        tokens_.unexpected("a condition or a value");
    }

    Expr label() {
        const Token& token = tokens_.take();
        if (arity_ != Arity::Guard && arity_ != Arity::Match)
            throw SyntaxError("labels belong to 'find' and 'repeat'", token.range);
        return {
            .kind = ExprKind::Label, .sort = Sort::Value, .label = token.content, .origin = {token.range}};
    }

    Expr word() {
        const Token& token = tokens_.peek();
        if (const auto named = std::ranges::find(parameters_, token.text); named != parameters_.end())
            return subjectOf(named == parameters_.begin() ? Subject::X : Subject::Y, tokens_.take().range);
        if (tokens_.peek(1).is("(") && (!isKeyword(token.text) || token.is("any") || token.is("min")))
            return call(tokens_.take(), false, token.range.begin, {});
        if (token.is("v") && arity_ == Arity::Guard)
            return subjectOf(Subject::V, tokens_.take().range);
        if (token.is("v") && arity_ == Arity::Match)
            throw SyntaxError("only a guard has a 'v'; here a value is named by its label", token.range);
        if (token.is("x") || token.is("y")) {
            if (!parameters_.front().empty())
                throw SyntaxError(fmt::format("the lambda has no parameter '{}'", token.text), token.range);
            if (token.is("y") && arity_ != Arity::Step)
                throw SyntaxError("only a relay has a 'y'; the node is 'x' here", token.range);
            return subjectOf(token.is("x") ? Subject::X : Subject::Y, tokens_.take().range);
        }
        if (tokens_.accept("any") || tokens_.accept("True"))
            return literalOf(true, token.range);
        if (tokens_.accept("none") || tokens_.accept("False"))
            return literalOf(false, token.range);
        if (tokens_.accept("None"))
            return literalOf({}, token.range);
        if (isKeyword(token.text))
            tokens_.unexpected("a condition or a value");
        // Without a dot after it, the first word of a dotted field is an operator type like any other.
        if (findField(Sort::Node, token.text) != nullptr ||
            (tokens_.peek(1).is(".") && firstFieldIn(Sort::Node, token.text) != nullptr))
            return fieldOf(subjectOf(bareSubject(arity_), token.range), tokens_.take(), token.range.begin);
        return typeTest();
    }

    Expr typeTest() {
        const Token& token = tokens_.take();
        Expr test = make(ExprKind::Types, Sort::Boolean, token.range.begin, {});
        test.subject = bareSubject(arity_);
        test.types.push_back({token.domain, token.content, {token.range}});
        return test;
    }

    TokenStream& tokens_;
    Arity arity_;
    /// The lambda's names for x and y; empty without a lambda.
    std::vector<std::string_view> parameters_;
};

} // namespace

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
    return PredicateParser(tokens, arity).predicate();
}

Expr readPredicate(TokenStream& tokens, Arity arity) {
    Expr predicate = readExpression(tokens, arity);
    readAsCondition(predicate, arity);
    return predicate;
}

std::optional<Expr> readEnd(TokenStream& tokens) {
    const bool isLambda = tokens.peek().is("lambda");
    Expr end = readExpression(tokens, Arity::Node);
    if (isNone(end) && !isLambda)
        return std::nullopt;
    readAsCondition(end, Arity::Node);
    return end;
}

} // namespace opscope
