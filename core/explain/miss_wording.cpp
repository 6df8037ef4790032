#include "core/explain/miss_wording.h"

#include "core/graph/display.h"
#include "core/match/datum_operations.h"
#include "core/query/printer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace opscope {
namespace {

/// Lists are cut short once `room` items have been spelled, nested ones included.
std::string datumTextWithin(const Model& model, const Datum& datum, Scratch& scratch, int& room) {
    if (const auto* flag = datum.as<bool>())
        return printLiteral(*flag);
    if (const auto* integer = datum.as<std::int64_t>())
        return std::to_string(*integer);
    if (const auto* real = datum.as<double>())
        return fmt::format("{:g}", *real);
    if (const auto* text = datum.as<std::string_view>())
        return printLiteral(std::string(*text));
    if (const auto* node = datum.as<NodeId>())
        return model.mention(*node);
    if (const auto* value = datum.as<ValueId>())
        return printLiteral(model[*value].name);
    const Datum size = length(datum);
    if (size.as<std::int64_t>() == nullptr)
        return datum.as<Datum::None>() != nullptr ? "None" : "unknown";
    constexpr std::int64_t mostItems = 6;
    std::vector<std::string> items;
    for (std::int64_t place = 0; place < std::min(*size.as<std::int64_t>(), mostItems) && room > 0; ++place) {
        --room;
        items.push_back(datumTextWithin(model, element(datum, {place}, scratch), scratch, room));
    }
    if (std::ssize(items) < *size.as<std::int64_t>())
        items.emplace_back("…");
    return fmt::format("[{}]", fmt::join(items, ", "));
}

bool varies(const Expr& expr) {
    return expr.kind == Expr::Kind::Subject || expr.kind == Expr::Kind::Label ||
           std::ranges::any_of(expr.operands, varies);
}

} // namespace

std::string withArticle(std::string_view type) {
    const bool startsWithVowel = type.find_first_of("AEIOUaeiou") == 0;
    return fmt::format("{} {}", startsWithVowel ? "an" : "a", type);
}

std::string spelledType(const Node& node) {
    return printType({{}, node.type(), {}});
}

std::string valuePhrase(const Model& model, ValueId id) {
    if (!id)
        return "empty";
    const Value& value = model[id];
    if (value.isConstant)
        return (value.tensor ? elementsText(*value.tensor, 1) : std::nullopt).value_or("a constant");
    if (value.producer)
        return withArticle(model[value.producer].type());
    return fmt::format("the {} '{}'",
                       value.isGraphInput ? "graph input" : (value.outer ? "outer value" : "value"),
                       value.name);
}

std::string datumText(const Model& model, const Datum& datum, Scratch& scratch) {
    int room = 16;
    return datumTextWithin(model, datum, scratch, room);
}

Failure whyFalse(const Model& model, const Expr& predicate, Arity arity, const Subjects& subjects,
                 std::span<const std::string> labels, const Reading& reading) {
    const std::span<const Expr> conditions = conjunctsOf(predicate);
    const Expr& condition = *std::find_if(conditions.begin(), conditions.end() - 1, [&](const Expr& one) {
        return !Predicate(model, one, labels, reading)(subjects);
    });
    if (const std::string* reason = reasonOf(condition))
        return {&condition, "a requirement: " + *reason};
    const Expr& tested = condition.kind == Expr::Kind::Not ? condition.operands.front() : condition;
    std::vector<std::string> facts;
    for (const Expr& operand :
         tested.kind == Expr::Kind::Compare ? tested.operands : std::span<const Expr>()) {
        if (!varies(operand))
            continue;
        Scratch scratch;
        const Predicate value(model, operand, labels, reading);
        facts.push_back(printPredicate(operand, arity) + " is " +
                        datumText(model, value.evaluate(subjects, scratch), scratch));
    }
    return {&condition, fmt::format("“{}”{}{}", printPredicate(condition, arity),
                                    facts.empty() ? "" : ", as ", fmt::join(facts, " and "))};
}

TextEdit alsoType(const Inquiry& inquiry, const Expr& condition, const Node& node) {
    const std::string type = spelledType(node);
    TextEdit edit{"Allow " + node.type(), condition.origin, type};
    if (condition.kind != Expr::Kind::Literal)
        edit.replacement = fmt::format("{} {} {}", inquiry.textOf(condition.origin),
                                       condition.kind == Expr::Kind::Types ? "|" : "or", type);
    return edit;
}

} // namespace opscope
