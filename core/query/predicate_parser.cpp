#include "core/query/predicate_parser.h"

#include "core/base/text.h"
#include "core/query/checks.h"
#include "core/query/expressions.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace opscope {
namespace {

using ExprKind = Expr::Kind;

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

SyntaxError wrongParameters(std::size_t wanted, TextRange where) {
    return {wanted == 2 ? "a relay takes two parameters: the node left and the node reached"
                        : "this predicate takes one parameter: the node",
            where};
}

class PredicateParser {
public:
    /// `subjects` are what a lambda here would be given. A bare field or type speaks of the last.
    PredicateParser(TokenStream& tokens, Arity arity, std::vector<Expr> subjects, bool isInLambda = false)
        : tokens_(tokens),
          scope_(tokens.scope()),
          arity_(arity),
          subjects_(std::move(subjects)),
          isInLambda_(isInLambda) {}

    Expr predicate() {
        if (!tokens_.peek().is("lambda") || scope_.hides("lambda"))
            return expression();
        const std::size_t begin = tokens_.take().range.begin;
        const std::vector<std::string> names = readParameters(tokens_);
        if (names.size() != subjects_.size())
            throw wrongParameters(subjects_.size(), {begin, tokens_.takenEnd()});
        const Scope::Frame frame(scope_);
        for (std::size_t place = 0; place < names.size(); ++place)
            frame.bind(names[place], subjects_[place]);
        return PredicateParser(tokens_, arity_, subjects_, true).expression();
    }

    /// A defined name by itself. Brackets after it belong to the pattern that it stands in.
    Expr nameUse() { return definedName(false).value_or(Expr()); }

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

    Expr placed(Expr expr, TextRange range) const {
        tokens_.checkDepth(expr.height);
        expr.origin = {range};
        return expr;
    }

    Expr bareSubjectAt(TextRange range) const { return placed(subjects_.back(), range); }

    Expr expression() {
        const TokenStream::Nesting nesting(tokens_);
        nesting.descend();
        Expr value = disjunction();
        if (!tokens_.accept("if"))
            return value;
        Expr condition = disjunction();
        if (tokens_.isPython())
            condition = asPythonCondition(std::move(condition));
        else
            readAsCondition(condition, subjects_.back(), scope_.isTakenInPrint("type"));
        tokens_.expect("else");
        Expr otherwise = expression();
        const std::size_t begin = value.origin.begin;
        const Sort sort = value.sort == otherwise.sort ? value.sort : Sort::Any;
        return make(ExprKind::Conditional, sort, begin,
                    listOf(std::move(condition), std::move(value), std::move(otherwise)));
    }

    /// Whether the text has it as `Conv[…]`, and so has no parentheses to keep.
    bool isGuardedType(const Expr& expr) const {
        const Expr& first = expr.operands.front();
        return first.kind == ExprKind::Types && tokens_.source().substr(first.origin.end).starts_with('[');
    }

    Expr junction(ExprKind kind, std::string_view word, Expr (PredicateParser::*operand)()) {
        Expr first = (this->*operand)();
        if (!tokens_.peek().is(word))
            return first;
        const std::size_t begin = first.origin.begin;
        std::vector<Expr> operands;
        const auto add = [&](Expr part) {
            if (part.kind == kind && isGuardedType(part))
                std::ranges::move(part.operands, std::back_inserter(operands));
            else
                operands.push_back(std::move(part));
        };
        for (add(std::move(first)); tokens_.accept(word);)
            add((this->*operand)());
        return make(kind, Sort::Any, begin, std::move(operands));
    }

    Expr disjunction() { return junction(ExprKind::Or, "or", &PredicateParser::conjunction); }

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
        const TokenStream::Nesting nesting(tokens_);
        Expr first = sum();
        while (tokens_.accept("|")) {
            Expr next = sum();
            const TextRange range{first.origin.begin, next.origin.end};
            if (first.kind == ExprKind::Types && next.kind == ExprKind::Types) {
                first.types.insert(first.types.end(), next.types.begin(), next.types.end());
                first.origin = {range};
                continue;
            }
            nesting.descend();
            if (testsTypes(first) && testsTypes(next)) {
                first = placed(junctionOf(ExprKind::Or, listOf(std::move(first), std::move(next))), range);
            } else if (meaningOf(first).kind == ExprKind::Set && meaningOf(next).kind == ExprKind::Set) {
                std::vector<Expr> items = meaningOf(first).operands;
                std::ranges::copy(meaningOf(next).operands, std::back_inserter(items));
                first = make(ExprKind::Set, Sort::List, range.begin, std::move(items));
            } else {
                throw SyntaxError("'|' joins operator types or sets; between other conditions write 'or'",
                                  testsTypes(first) ? next.origin : first.origin);
            }
        }
        return first;
    }

    static bool testsTypes(const Expr& expr) {
        return expr.kind == ExprKind::Types ||
               (expr.kind == ExprKind::Named && testsTypes(meaningOf(expr))) ||
               (expr.kind == ExprKind::And && expr.operands[0].kind == ExprKind::Types) ||
               (expr.kind == ExprKind::Or && testsTypes(expr.operands[0]));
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
            if (tokens_.peek().is("[") && result.kind == ExprKind::Types) {
                result = guarded(std::move(result));
                continue;
            }
            checkNotAType(result);
            result = tokens_.take().is(".") ? member(std::move(result)) : subscript(std::move(result));
        }
        return result;
    }

    /// `Conv[attr.group > 1]`, as a pattern writes it.
    Expr guarded(Expr types) {
        const std::size_t begin = types.origin.begin;
        tokens_.expect("[");
        // `consumers[0]` is a field that does not exist, and no operator with a guard.
        if (tokens_.peek().kind != Token::Kind::Word && !tokens_.peek().is("(") &&
            !tokens_.peek(1).is("in") && !tokens_.peek(1).is("not") && !tokens_.peek(1).is("<") &&
            !tokens_.peek(1).is("<=") && tokens_.peek().kind != Token::Kind::Label)
            checkNotAType(types);
        const Scope::Frame frame(scope_);
        if (arity_ != Arity::Guard && !scope_.hides("v")) {
            Expr outputs = make(ExprKind::Field, Sort::Values, begin, listOf(subjects_.back()));
            outputs.field = "outputs";
            outputs.isHidden = scope_.isTakenInPrint("outputs");
            frame.bind("v", make(ExprKind::Index, Sort::Value, begin,
                                 listOf(std::move(outputs), literalOf(std::int64_t{0}))));
        }
        Expr guard = predicate();
        tokens_.expect("]");
        return placed(junctionOf(ExprKind::And, listOf(std::move(types), std::move(guard))),
                      {begin, tokens_.takenEnd()});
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
        result.isHidden = scope_.isTakenInPrint(result.field.substr(0, result.field.find('.'))) &&
                          result.operands[0].kind == ExprKind::Subject;
        return result;
    }

    Expr subscript(Expr list) {
        checkIndexable(list);
        const std::size_t begin = list.origin.begin;
        const Sort sort = list.sort;
        const auto bound = [&](std::string_view after) {
            return tokens_.peek().is(after) ? literalOf({}, tokens_.peek().range) : expression();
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
            items.push_back(expression());
            if (!tokens_.accept(",") && !tokens_.peek().is(close))
                tokens_.unexpected(fmt::format("',' or '{}'", close));
        }
    }

    void argumentsInto(std::vector<Expr>& arguments) {
        const std::size_t begin = tokens_.peek().range.begin;
        tokens_.expect("(");
        if (tokens_.comprehensionAhead())
            arguments.push_back(comprehension(ExprKind::Comprehension, begin, ")"));
        else
            itemsUntil(")", arguments);
    }

    /// The clauses are read first, since they name what the item speaks of.
    Expr comprehension(ExprKind kind, std::size_t begin, std::string_view close) {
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
            Expr& clause = operands.emplace_back(
                make(ExprKind::For, Sort::Any, name.range.begin, listOf(disjunction())));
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
        return make(kind,
                    item == Sort::Node ? Sort::Nodes : (item == Sort::Value ? Sort::Values : Sort::List),
                    begin, std::move(operands));
    }

    Expr call(const Token& name, bool isMethod, std::size_t begin, std::vector<Expr> operands) {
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

    Expr collection(ExprKind kind, std::size_t begin, std::string_view close, std::vector<Expr> items) {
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

    Expr parenthesized(std::size_t begin) {
        if (tokens_.peek().is(")") || tokens_.comprehensionAhead())
            return collection(ExprKind::List, begin, ")", {});
        Expr inner = predicate();
        if (tokens_.accept(","))
            return collection(ExprKind::List, begin, ")", listOf(std::move(inner)));
        tokens_.expect(")");
        return inner;
    }

    Expr atom() {
        const Token& token = tokens_.peek();
        if (token.kind == Token::Kind::Word)
            return word();
        if (token.kind == Token::Kind::Type && !tokens_.isPython())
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

    /// A name that the text defines, such as `heavy` or `self.kinds`, with its arguments if it has any.
    std::optional<Expr> definedName(bool mayBeCalled = true) {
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

    [[noreturn]] void throwUndefined() {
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

    Expr word() {
        const Token& token = tokens_.peek();
        if (const Scope::Local* local = scope_.findLocal(token.text)) {
            if (!local->value.operands.empty() || isString(local->value))
                scope_.charge(local->value, token.range);
            return placed(local->value, tokens_.take().range);
        }
        if (std::optional<Expr> named = definedName())
            return std::move(*named);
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

    /// A word that only a query knows, and Python does not.
    Expr bareWord() {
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

    Expr typeTest() {
        const Token& token = tokens_.take();
        return placed(
            typeTestOf(subjects_.back(),
                       {{token.domain, token.content, {token.range}, scope_.isTakenInPrint(token.content)}}),
            token.range);
    }

    TokenStream& tokens_;
    Scope& scope_;
    Arity arity_;
    std::vector<Expr> subjects_;
    /// There `x` and `y` mean nothing, unless they are its parameters.
    bool isInLambda_;
};

} // namespace

std::vector<std::string> readParameters(TokenStream& tokens) {
    std::vector<std::string> names;
    while (names.empty() || tokens.accept(",")) {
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
    return PredicateParser(tokens, arity, subjectsOf(arity)).predicate();
}

Expr readPredicate(TokenStream& tokens, Arity arity) {
    Expr predicate = readExpression(tokens, arity);
    readAsCondition(predicate, subjectOf(bareSubject(arity)), tokens.scope().isTakenInPrint("type"));
    return predicate;
}

Expr readNameAsGuard(TokenStream& tokens) {
    Expr guard = PredicateParser(tokens, Arity::Guard, subjectsOf(Arity::Guard)).nameUse();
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
    let.value = PredicateParser(tokens, Arity::Node, std::move(parameters), true).predicate();
}

} // namespace opscope
