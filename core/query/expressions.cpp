#include "core/query/expressions.h"

#include <algorithm>
#include <array>

namespace opscope {
namespace {

using ExprKind = Expr::Kind;

Expr composed(ExprKind kind, Sort sort, std::vector<Expr> operands) {
    const Origin origin{{operands.front().origin.begin, operands.back().origin.end}};
    Expr result{.kind = kind,
                .sort = sort,
                .operands = std::move(operands),
                .origin = origin.begin <= origin.end ? origin : Origin()};
    settleHeight(result);
    return result;
}

bool isListOfStrings(const Expr& expr) {
    return (expr.kind == ExprKind::List || expr.kind == ExprKind::Set) && !expr.operands.empty() &&
           std::ranges::all_of(expr.operands, isString);
}

} // namespace

Expr literalOf(Literal literal, TextRange range) {
    constexpr std::array sorts{Sort::Any, Sort::Boolean, Sort::Number, Sort::Number, Sort::String};
    return {.sort = sorts[literal.index()], .literal = std::move(literal), .origin = {range}};
}

Expr subjectOf(Subject subject, TextRange range) {
    return {.kind = ExprKind::Subject,
            .sort = subject == Subject::V ? Sort::Value : Sort::Node,
            .subject = subject,
            .origin = {range}};
}

Expr typeTestOf(Expr node, std::vector<TypeName> types) {
    Expr test{.kind = ExprKind::Types, .sort = Sort::Boolean, .types = std::move(types)};
    if (node.kind == ExprKind::Subject && node.subject != Subject::V)
        test.subject = node.subject;
    else
        test.operands.push_back(std::move(node));
    settleHeight(test);
    return test;
}

Expr answerOf(Query query, TextRange range) {
    // Running a query takes as much of the stack as several levels of an expression do.
    constexpr int levelsOfQuery = 8;
    int height = 0;
    forEachExpr(query, [&](const Expr& part) { height = std::max(height, part.height); });
    return {.kind = ExprKind::Answer,
            .sort = Sort::Nodes,
            .inner = {std::make_shared<const Query>(std::move(query))},
            .origin = {range},
            .height = height + levelsOfQuery};
}

Expr comparisonOf(Expr left, Operation operation, Expr right) {
    Expr comparison = composed(ExprKind::Compare, Sort::Boolean, listOf(std::move(left), std::move(right)));
    comparison.operations = {operation};
    return comparison;
}

Expr junctionOf(ExprKind kind, std::vector<Expr> operands) {
    std::vector<Expr> parts;
    for (Expr& operand : operands) {
        if (operand.kind == kind)
            std::ranges::move(operand.operands, std::back_inserter(parts));
        else if (operand.literal != Literal(kind == ExprKind::And))
            parts.push_back(std::move(operand));
    }
    if (parts.size() > 1)
        return composed(kind, Sort::Any, std::move(parts));
    return parts.empty() ? literalOf(kind == ExprKind::And) : std::move(parts.front());
}

Expr negationOf(Expr condition) {
    using enum Operation;
    if (condition.kind == ExprKind::Not)
        return std::move(condition.operands.front());
    if (const auto* constant = std::get_if<bool>(&condition.literal))
        return literalOf(!*constant, condition.origin);
    for (const auto& [one, other] : {std::pair(Equal, NotEqual), {In, NotIn}, {Is, IsNot}}) {
        if (condition.operations == std::vector{one} || condition.operations == std::vector{other}) {
            condition.operations = {condition.operations.front() == one ? other : one};
            return condition;
        }
    }
    return composed(ExprKind::Not, Sort::Boolean, listOf(std::move(condition)));
}

Expr withoutOperands(const Expr& expr) {
    return {.kind = expr.kind,
            .sort = expr.sort,
            .subject = expr.subject,
            .field = expr.field,
            .function = expr.function,
            .literal = expr.literal,
            .label = expr.label,
            .types = expr.types,
            .operations = expr.operations,
            .inner = expr.inner,
            .isHidden = expr.isHidden,
            .origin = expr.origin,
            .height = expr.height};
}

void settleHeight(Expr& expr) {
    if (!expr.operands.empty())
        expr.height = std::ranges::max_element(expr.operands, {}, &Expr::height)->height + 1;
}

bool isNone(const Expr& expr) {
    return expr.kind == ExprKind::Literal && std::holds_alternative<std::monostate>(expr.literal);
}

bool isString(const Expr& expr) {
    return std::holds_alternative<std::string>(expr.literal);
}

std::optional<std::vector<TypeName>> listedTypes(const Expr& condition, Arity arity) {
    if (condition.kind == Expr::Kind::Types && condition.operands.empty())
        return condition.types;
    if (condition.kind != Expr::Kind::Compare || condition.operands[0].field != "type" ||
        condition.operands[0].operands[0].kind != Expr::Kind::Subject ||
        condition.operands[0].operands[0].subject != bareSubject(arity))
        return std::nullopt;
    const Expr& right = condition.operands[1];
    const bool isOne = condition.operations == std::vector{Operation::Equal};
    const bool isSeveral = condition.operations == std::vector{Operation::In} &&
                           (right.kind == Expr::Kind::Set || right.kind == Expr::Kind::List);
    const std::span<const Expr> strings = isSeveral ? std::span(right.operands) : std::span(&right, 1);
    if ((!isOne && !isSeveral) || !std::ranges::all_of(strings, isString))
        return std::nullopt;
    std::vector<TypeName> names;
    for (const Expr& string : strings)
        names.push_back({{}, std::get<std::string>(string.literal), {}});
    return names;
}

void readAsCondition(Expr& expr, const Expr& node, bool hidesType) {
    const Expr& meaning = meaningOf(expr);
    const Origin origin = expr.origin;
    if (isString(meaning) || isListOfStrings(meaning)) {
        const Operation operation = isString(meaning) ? Operation::Equal : Operation::In;
        Expr type = composed(ExprKind::Field, Sort::String, listOf(node));
        type.field = "type";
        type.isHidden = hidesType;
        type.origin = origin;
        expr = comparisonOf(std::move(type), operation, std::move(expr));
    } else if (meaning.kind == ExprKind::Answer) {
        expr = comparisonOf(node, Operation::In, std::move(expr));
    } else if (isNone(expr)) {
        expr = literalOf(false);
    } else if (expr.kind == ExprKind::And || expr.kind == ExprKind::Or || expr.kind == ExprKind::Not ||
               expr.kind == ExprKind::Conditional) {
        for (Expr& operand : expr.operands)
            readAsCondition(operand, node, hidesType);
    } else if (reasonOf(expr) != nullptr || expr.kind == ExprKind::Named) {
        readAsCondition(expr.operands.front(), node, hidesType);
    }
    expr.origin = origin;
    settleHeight(expr);
}

Expr asPythonCondition(Expr condition) {
    using enum ExprKind;
    if (const auto* text = std::get_if<std::string>(&condition.literal))
        return literalOf(!text->empty(), condition.origin);
    if (isNone(condition) || condition.kind == List || condition.kind == Set)
        return literalOf(!condition.operands.empty(), condition.origin);
    if (condition.kind != And && condition.kind != Or && condition.kind != Not &&
        condition.kind != Conditional)
        return condition;
    std::vector<Expr>& parts = condition.operands;
    for (Expr& part : parts)
        part = asPythonCondition(std::move(part));
    if (condition.kind == Not)
        return negationOf(std::move(parts[0]));
    if (condition.kind != Conditional)
        return junctionOf(condition.kind, std::move(parts));
    for (const std::size_t branch : {1U, 2U}) {
        const auto* constant = std::get_if<bool>(&parts[branch].literal);
        if (constant == nullptr)
            continue;
        Expr test = *constant == (branch == 1) ? std::move(parts[0]) : negationOf(std::move(parts[0]));
        return junctionOf(*constant ? Or : And, listOf(std::move(test), std::move(parts[3 - branch])));
    }
    settleHeight(condition);
    return condition;
}

} // namespace opscope
