#include "core/query/expression_parser.h"

#include "core/base/text.h"
#include "core/query/checks.h"
#include "core/query/expressions.h"
#include "core/query/predicate_parser.h"

#include <fmt/format.h>

#include <algorithm>

namespace opscope {
namespace {

using ExprKind = Expr::Kind;

} // namespace

void ExpressionParser::itemsUntil(std::string_view close, std::vector<Expr>& items) {
    while (!tokens_.accept(close)) {
        items.push_back(expression());
        if (!tokens_.accept(",") && !tokens_.peek().is(close))
            tokens_.unexpected(fmt::format("',' or '{}'", close));
    }
}

void ExpressionParser::argumentsInto(std::vector<Expr>& arguments) {
    const std::size_t begin = tokens_.peek().range.begin;
    tokens_.expect("(");
    if (tokens_.comprehensionAhead())
        arguments.push_back(comprehension(ExprKind::Comprehension, begin, ")"));
    else
        itemsUntil(")", arguments);
}

Expr ExpressionParser::comprehension(ExprKind kind, std::size_t begin, std::string_view close) {
    const TokenStream::Nesting nesting(tokens_);
    const Scope::Frame frame(scope_);
    const std::size_t itemBegin = tokens_.position();
    const std::size_t itemEnd = tokens_.comprehensionAhead().value_or(itemBegin);
    std::vector<Expr> operands(1);
    for (tokens_.seek(itemEnd); !tokens_.accept(close);) {
        nesting.descend();
        if (tokens_.accept("if")) {
            operands.push_back(disjunction());
            continue;
        }
        if (!tokens_.accept("for"))
            tokens_.unexpected(fmt::format("'for', 'if' or '{}'", close));
        if (tokens_.peek().kind != Token::Kind::Word)
            tokens_.unexpected("the name of a variable");
        const Token& name = tokens_.take();
        if (tokens_.peek().is(","))
            throw SyntaxError("a 'for' takes one variable", tokens_.peek().range);
        tokens_.expect("in");
        Expr& clause =
            operands.emplace_back(make(ExprKind::For, Sort::Any, name.range.begin, listOf(disjunction())));
        checkNotAType(clause.operands[0]);
        checkIndexable(clause.operands[0]);
        clause.label = frame.bindVariable(name.text, elementSort(clause.operands[0].sort));
    }
    const std::size_t end = tokens_.position();
    tokens_.seek(itemBegin);
    operands[0] = expression();
    if (tokens_.position() != itemEnd)
        tokens_.unexpected("'for'");
    tokens_.seek(end);
    const Sort item = operands[0].sort;
    return make(kind, item == Sort::Node ? Sort::Nodes : (item == Sort::Value ? Sort::Values : Sort::List),
                begin, std::move(operands));
}

Expr ExpressionParser::call(const Token& name, bool isMethod, std::size_t begin, std::vector<Expr> operands) {
    const FunctionInfo& info = checkedFunction(name, isMethod, tokens_.isPython());
    argumentsInto(operands);
    if ((info.function == Function::Min || info.function == Function::Max) && operands.size() > 1) {
        std::ranges::for_each(operands, checkNotAType);
        operands = listOf(make(ExprKind::List, Sort::List, begin, std::move(operands)));
    }
    Expr result = make(ExprKind::Call, info.sort, begin, std::move(operands));
    result.function = info.function;
    checkCall(result);
    return result;
}

Expr ExpressionParser::collection(ExprKind kind, std::size_t begin, std::string_view close,
                                  std::vector<Expr> items) {
    if (items.empty() && tokens_.comprehensionAhead())
        return comprehension(kind == ExprKind::Set ? ExprKind::SetComprehension : ExprKind::Comprehension,
                             begin, close);
    itemsUntil(close, items);
    if (kind == ExprKind::Set && tokens_.peek().is("[") && !items.empty() &&
        std::ranges::count(items, ExprKind::Types, &Expr::kind) == std::ssize(items)) {
        std::vector<TypeName> types;
        for (const Expr& item : items)
            types.insert(types.end(), item.types.begin(), item.types.end());
        return placed(typeTestOf(subjects_.back(), std::move(types)), {begin, tokens_.takenEnd()});
    }
    std::ranges::for_each(items, checkNotAType);
    return make(kind, Sort::List, begin, std::move(items));
}

Expr ExpressionParser::parenthesized(std::size_t begin) {
    if (tokens_.peek().is(")") || tokens_.comprehensionAhead())
        return collection(ExprKind::List, begin, ")", {});
    Expr inner = predicate();
    if (tokens_.accept(","))
        return collection(ExprKind::List, begin, ")", listOf(std::move(inner)));
    tokens_.expect(")");
    return inner;
}

Expr ExpressionParser::atom() {
    const Token& token = tokens_.peek();
    if (token.kind == Token::Kind::Word)
        return word();
    if (token.kind == Token::Kind::Type && !tokens_.isPython())
        return typeTest();
    if (token.kind == Token::Kind::Label)
        return label();
    if (token.kind == Token::Kind::Number)
        return literalOf(readNumber(tokens_), token.range);
    if (token.kind == Token::Kind::String)
        return string();
    if (tokens_.accept("("))
        return parenthesized(token.range.begin);
    if (tokens_.accept("["))
        return collection(ExprKind::List, token.range.begin, "]", {});
    if (tokens_.accept("{"))
        return collection(ExprKind::Set, token.range.begin, "}", {});
    tokens_.unexpected("a condition or a value");
}

Expr ExpressionParser::string() {
    const std::size_t begin = tokens_.peek().range.begin;
    std::string text = tokens_.take().content;
    while (tokens_.isPython() && tokens_.peek().kind == Token::Kind::String)
        text += tokens_.take().content;
    return literalOf(std::move(text), {begin, tokens_.takenEnd()});
}

Expr ExpressionParser::conversion() {
    const Token& name = tokens_.take();
    std::vector<Expr> arguments;
    argumentsInto(arguments);
    const TextRange range{name.range.begin, tokens_.takenEnd()};
    if (arguments.size() != 1)
        throw SyntaxError(fmt::format("'{}' takes one argument here", name.text), range);
    Expr& given = arguments.front();
    if (name.is("bool"))
        return make(ExprKind::Conditional, Sort::Boolean, range.begin,
                    listOf(asPythonCondition(std::move(given)), literalOf(true), literalOf(false)));
    checkIndexable(given);
    if (name.is("list") || name.is("tuple"))
        return placed(std::move(given), range);
    if (given.kind == ExprKind::Comprehension ||
        (given.kind == ExprKind::List && std::ranges::all_of(given.operands, isString))) {
        given.kind = given.kind == ExprKind::List ? ExprKind::Set : ExprKind::SetComprehension;
        return placed(std::move(given), range);
    }
    const Scope::Frame frame(scope_);
    const Sort sort = given.sort;
    Expr each = make(ExprKind::For, Sort::Any, range.begin, std::move(arguments));
    each.label = frame.bindVariable("item", elementSort(sort));
    return make(ExprKind::SetComprehension, sort == Sort::Nodes || sort == Sort::Values ? sort : Sort::List,
                range.begin, listOf(scope_.findLocal("item")->value, std::move(each)));
}

Expr ExpressionParser::label() {
    const Token& token = tokens_.take();
    if (arity_ != Arity::Guard && arity_ != Arity::Match)
        throw SyntaxError("labels belong to 'find' and 'repeat'", token.range);
    return {.kind = ExprKind::Label, .sort = Sort::Value, .label = token.content, .origin = {token.range}};
}

std::optional<Expr> ExpressionParser::definedName(bool mayBeCalled) {
    const std::size_t start = tokens_.position();
    const std::size_t begin = tokens_.peek().range.begin;
    std::string name(tokens_.take().text);
    while (tokens_.isPython() && scope_.find(name) == nullptr && tokens_.peek().is(".") &&
           tokens_.peek(1).kind == Token::Kind::Word) {
        tokens_.take();
        name.append(".").append(tokens_.take().text);
    }
    const Scope::Meaning* meaning = scope_.find(name);
    if (meaning == nullptr) {
        tokens_.seek(start);
        return std::nullopt;
    }

    std::vector<Expr> written;
    const bool isCalled = mayBeCalled && meaning->parameterCount > 0 && tokens_.peek().is("(");
    if (isCalled)
        argumentsInto(written);
    const TextRange range{begin, tokens_.takenEnd()};
    if (isCalled ? written.size() != meaning->parameterCount : subjects_.size() < meaning->parameterCount)
        throw SyntaxError(fmt::format("'{}' takes {}{}", printable(name),
                                      counted(meaning->parameterCount, "argument"),
                                      isCalled ? "" : ", and here there is one node to give it"),
                          range);
    if (!isCalled && tokens_.isPython() && meaning->parameterCount == 1 && subjects_.size() == 2)
        throw wrongParameters(2, range);
    std::ranges::for_each(written, checkNotAType);
    const auto implied =
        subjects_.end() - static_cast<std::ptrdiff_t>(isCalled ? 0 : meaning->parameterCount);
    Expr expansion = meaning->expand(isCalled ? written : std::vector(implied, subjects_.end()));
    scope_.charge(expansion, range);
    if (meaning->printedName.empty())
        return placed(std::move(expansion), range);
    const Sort sort = expansion.sort;
    written.insert(written.begin(), std::move(expansion));
    Expr named = make(ExprKind::Named, sort, begin, std::move(written));
    named.label = meaning->printedName;
    return named;
}

void ExpressionParser::throwUndefined() {
    const std::size_t begin = tokens_.peek().range.begin;
    std::string name(tokens_.take().text);
    const bool isMember = name == "self" && tokens_.accept(".");
    if (isMember)
        name.append(".").append(nameAfterDot().text);
    else if (tokens_.peek().is(".") && tokens_.peek(2).is("(") &&
             !fieldKnownAs(Sort::Node, tokens_.peek(1).text).empty())
        checkedFunction(tokens_.peek(1), true, true);
    throw SyntaxError(fmt::format("'{0}' is not defined; before the call, assign it as in \"{0} = "
                                  "{{'Conv', 'Gemm'}}\", or paste its 'def'",
                                  printable(name)),
                      {begin, tokens_.takenEnd()});
}

Expr ExpressionParser::word() {
    const Token& token = tokens_.peek();
    if (const Scope::Local* local = scope_.findLocal(token.text)) {
        if (!local->value.operands.empty() || isString(local->value))
            scope_.charge(local->value, token.range);
        return placed(local->value, tokens_.take().range);
    }
    if (std::optional<Expr> named = definedName())
        return std::move(*named);
    if (tokens_.isPython() && tokens_.peek(1).is("(") &&
        (token.is("bool") || token.is("list") || token.is("tuple") || token.is("set") ||
         token.is("frozenset")))
        return conversion();
    if (tokens_.isPython() && tokens_.peek(1).kind == Token::Kind::String &&
        tokens_.peek(1).range.begin == token.range.end)
        throw SyntaxError("only plain and raw strings can be read", token.range);
    if (tokens_.peek(1).is("(") && (!isKeyword(token.text) || token.is("any") || token.is("min")))
        return call(tokens_.take(), false, token.range.begin, {});
    if (token.is("True") || token.is("False"))
        return literalOf(tokens_.take().is("True"), token.range);
    if (tokens_.accept("None"))
        return literalOf({}, token.range);
    if (tokens_.isPython() && !token.is("lambda") && !token.is("not"))
        throwUndefined();
    return bareWord();
}

Expr ExpressionParser::bareWord() {
    const Token& token = tokens_.peek();
    if (token.is("v") && arity_ == Arity::Guard)
        return subjectOf(Subject::V, tokens_.take().range);
    if (token.is("v") && arity_ == Arity::Match)
        throw SyntaxError("only a guard has a 'v'; here a value is named by its label", token.range);
    if (token.is("x") || token.is("y")) {
        if (isInLambda_)
            throw SyntaxError(fmt::format("the lambda has no parameter '{}'", token.text), token.range);
        if (token.is("y") && arity_ != Arity::Step)
            throw SyntaxError("only a relay has a 'y'; the node is 'x' here", token.range);
        return subjectOf(token.is("x") ? Subject::X : Subject::Y, tokens_.take().range);
    }
    if (token.is("any") || token.is("none"))
        return literalOf(tokens_.take().is("any"), token.range);
    if (token.is("op") && tokens_.peek(1).is("["))
        return guarded(literalOf(true, tokens_.take().range));
    if (isKeyword(token.text))
        tokens_.unexpected("a condition or a value");
    if (tokens_.accept("carries_data")) {
        if (subjects_.size() != 2)
            throw SyntaxError("'carries_data' is about a step, so it belongs in a relay", token.range);
        Expr step = make(ExprKind::Call, Sort::Boolean, token.range.begin, subjects_);
        step.function = Function::CarriesData;
        return step;
    }
    // Without a dot after it, the first word of a dotted field is an operator type like any other.
    if (findField(Sort::Node, token.text) != nullptr ||
        (tokens_.peek(1).is(".") && firstFieldIn(Sort::Node, token.text) != nullptr))
        return fieldOf(bareSubjectAt(token.range), tokens_.take(), token.range.begin);
    return typeTest();
}

Expr ExpressionParser::typeTest() {
    const Token& token = tokens_.take();
    return placed(
        typeTestOf(subjects_.back(),
                   {{token.domain, token.content, {token.range}, scope_.isTakenInPrint(token.content)}}),
        token.range);
}

} // namespace opscope
