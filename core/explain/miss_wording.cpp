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
        return quotedName(*text);
    if (const auto* node = datum.as<NodeId>())
        return model.mention(*node);
    if (const auto* value = datum.as<ValueId>())
        return quotedName(model[*value].name);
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

bool isWithinCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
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

std::string shortened(std::string text) {
    constexpr std::size_t longest = 72;
    if (text.size() <= longest)
        return text;
    std::size_t end = longest - 4;
    while (end > 0 && isWithinCharacter(text[end]))
        --end;
    text.resize(end);
    return text + "…";
}

std::string quotedName(std::string_view name) {
    constexpr std::size_t longest = 44;
    if (name.size() <= longest)
        return printLiteral(std::string(name));
    name.remove_prefix(name.size() - longest + 4);
    while (!name.empty() && isWithinCharacter(name.front()))
        name.remove_prefix(1);
    return printLiteral("…" + std::string(name));
}

Account blaming(const std::string& opening, const Culprit& culprit, std::optional<TextEdit> edit) {
    return {opening + ' ' + culprit.phrase, culprit.condition->origin, std::move(edit),
            culprit.tellsName ? opening : std::string()};
}

std::optional<TextEdit> withoutCondition(const Inquiry& inquiry, const Expr& predicate,
                                         const Culprit& culprit) {
    const std::span<const Expr> conditions = conjunctsOf(predicate);
    const auto found = std::ranges::find_if(conditions, [&](const Expr& condition) {
        return condition.origin.begin <= culprit.condition->origin.begin &&
               culprit.condition->origin.end <= condition.origin.end;
    });
    if (conditions.size() < 2 || found == conditions.end() || inquiry.text.empty())
        return std::nullopt;
    // A condition's range leaves out its parentheses, so the cuts are made at the `and`s.
    const auto andAfter = [&](const Expr& condition) {
        return &condition == &conditions.back() ? predicate.origin.end
                                                : inquiry.text.find("and", condition.origin.end);
    };
    TextRange range{found->origin.begin, andAfter(*found)};
    if (found != conditions.begin()) {
        range.begin = andAfter(found[-1]);
    } else {
        const std::string_view text = inquiry.textOf(range);
        for (auto open = std::ranges::count(text, ')') - std::ranges::count(text, '('); open > 0; --open)
            range.begin = inquiry.text.rfind('(', range.begin - 1);
        range.end = inquiry.text.find_first_not_of(' ', range.end + std::string_view("and").size());
    }
    if (found + 1 == conditions.end() && range.begin != std::string_view::npos)
        range.begin = inquiry.text.find_last_not_of(' ', range.begin - 1) + 1;
    if (range.begin > range.end)
        return std::nullopt;
    return TextEdit{"Drop that condition", range, ""};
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
