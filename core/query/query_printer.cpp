#include "core/query/numbers.h"
#include "core/query/printer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace opscope {
namespace {

using PatternKind = Pattern::Kind;
using Lines = std::vector<std::string>;

/// What fits across the editor.
constexpr std::size_t longestLine = 48;

std::string joined(const Lines& parts, std::string_view separator) {
    return fmt::format("{}", fmt::join(parts, separator));
}

bool isBareChoice(const Pattern& pattern) {
    if (pattern.kind != PatternKind::Either || !pattern.label.empty() || pattern.guard)
        return false;
    return pattern.operands.size() > 1 || isBareChoice(pattern.operands.front());
}

/// Without an indent, all on one line.
std::string patternText(const Pattern& pattern, std::optional<std::size_t> indent);

std::string tightText(const Pattern& pattern, std::optional<std::size_t> indent) {
    return isBareChoice(pattern) ? "(" + patternText(pattern, indent) + ")" : patternText(pattern, indent);
}

std::string lineBreak(std::size_t indent) {
    // Deeper than this, the indents would be most of the text.
    constexpr std::size_t deepest = 32;
    return '\n' + std::string(std::min(indent, deepest), ' ');
}

std::string operatorText(const Pattern& pattern, const std::string& guard,
                         std::optional<std::size_t> indent) {
    std::string text = printTypes(pattern.types) + guard;
    if (pattern.count != Pattern::Count::Once)
        text += pattern.count == Pattern::Count::Optional ? '?' : '*';
    if (!pattern.listsInputs)
        return text;
    const bool breaks = indent && pattern.operands.size() > 1;
    Lines inputs;
    for (const Pattern& operand : pattern.operands)
        inputs.push_back(patternText(operand, breaks ? std::optional(*indent + 2) : indent));
    const std::string gap = breaks ? lineBreak(*indent + 2) : "";
    return text + "(" + gap + joined(inputs, breaks ? "," + gap : ", ") + ")";
}

std::string choiceText(const Pattern& pattern, std::optional<std::size_t> indent) {
    Lines choices;
    for (const Pattern& operand : pattern.operands)
        choices.push_back(tightText(operand, indent ? std::optional(*indent + 2) : indent));
    const std::string text = joined(choices, indent ? lineBreak(*indent) + "| " : " | ");
    return pattern.label.empty() && !pattern.guard ? text : "(" + text + ")";
}

std::string patternText(const Pattern& pattern, std::optional<std::size_t> indent) {
    if (indent) {
        std::string flat = patternText(pattern, std::nullopt);
        if (flat.size() + std::min<std::size_t>(*indent, longestLine / 4) <= longestLine)
            return flat;
    }
    const std::string guard = pattern.guard ? "[" + printPredicate(*pattern.guard, Arity::Guard) + "]" : "";
    const std::string label = pattern.label.empty() ? "" : "$" + pattern.label + ":";
    switch (pattern.kind) {
    case PatternKind::Any: return (label.empty() ? "_" : "$" + pattern.label) + guard;
    case PatternKind::Operator: return label + operatorText(pattern, guard, indent);
    case PatternKind::Constant: return label + "const" + guard;
    case PatternKind::Input: return label + "input" + guard;
    case PatternKind::Number: return label + printNumber(pattern) + guard;
    case PatternKind::Named: return label + "@" + pattern.name + guard;
    case PatternKind::Rest: return "...";
    case PatternKind::Not: {
        const std::string negated = "!" + tightText(pattern.operands.front(), indent);
        return label + (guard.empty() ? negated : "(" + negated + ")" + guard);
    }
    case PatternKind::Either:
        // The guard stands before the colon: after the parentheses it would be read as the lone operand's.
        if (pattern.operands.size() == 1 && !label.empty() && !guard.empty())
            return "$" + pattern.label + guard + ":" + tightText(pattern.operands.front(), indent);
        return label + choiceText(pattern, indent) + guard;
    }
    return {};
}

std::string targetText(const Target& target) {
    Lines settings;
    for (const Target::Setting& setting : target.settings)
        settings.push_back((setting.name.empty() ? "" : setting.name + " = ") + printValue(setting.value));
    Lines inputs;
    std::ranges::transform(target.operands, std::back_inserter(inputs), targetText);
    switch (target.kind) {
    case Target::Kind::Label: return "$" + target.label;
    case Target::Kind::Empty: return "_";
    case Target::Kind::Number: return printLiteral(target.number);
    case Target::Kind::Tensor: return "tensor(" + joined(settings, ", ") + ")";
    case Target::Kind::Parameter: return "parameter(" + joined(settings, ", ") + ")";
    case Target::Kind::Operator: break;
    }
    return printType(target.type) + (settings.empty() ? "" : "{" + joined(settings, ", ") + "}") + "(" +
           joined(inputs, ", ") + ")";
}

void addPredicate(Lines& clauses, std::string_view keyword, const std::optional<Expr>& predicate,
                  Arity arity = Arity::Node) {
    if (predicate)
        clauses.push_back(fmt::format("{} {}", keyword, printPredicate(*predicate, arity)));
}

Lines definitionsText(std::span<const Definition> definitions) {
    Lines clauses;
    for (const Definition& definition : definitions)
        clauses.push_back(fmt::format("let @{} = {}", definition.name, patternText(definition.pattern, 2)));
    return clauses;
}

Lines clausesOf(const WalkQuery& walk) {
    Lines clauses{"from " + printPredicate(walk.start, Arity::Node)};
    addPredicate(clauses, "through", walk.relay, Arity::Step);
    addPredicate(clauses, "to", walk.end);
    if (walk.direction == Direction::Up)
        clauses.back() += " up";
    if (walk.greedy)
        clauses.back() += " greedy";
    addPredicate(clauses, "via", walk.via);
    if (walk.minLength)
        clauses.back() += fmt::format(" length >= {}", *walk.minLength);
    if (walk.maxLength)
        clauses.back() += fmt::format(" length <= {}", *walk.maxLength);
    return clauses;
}

Lines clausesOf(const FindQuery& find) {
    Lines clauses = definitionsText(find.definitions);
    clauses.push_back("find " + patternText(find.pattern, 0));
    addPredicate(clauses, "where", find.where, Arity::Match);
    if (find.contained)
        clauses.emplace_back("contained");
    if (find.greedy)
        clauses.emplace_back("greedy");
    if (find.replacement)
        clauses.push_back("replace " + targetText(*find.replacement));
    return clauses;
}

Lines clausesOf(const RepeatQuery& repeat) {
    Lines clauses = definitionsText(repeat.definitions);
    clauses.push_back("repeat " + patternText(repeat.cell, 0));
    clauses.push_back("next $" + repeat.next);
    if (repeat.first)
        clauses.push_back("first " + patternText(*repeat.first, 0));
    if (!repeat.same.empty())
        clauses.push_back("same $" + joined(repeat.same, ", $"));
    if (repeat.fewestCells != 1)
        clauses.push_back(fmt::format("min {}", repeat.fewestCells));
    return clauses;
}

Lines clausesOf(const GraphQuery& graph) {
    Lines vertices;
    for (const GraphQuery::Vertex& vertex : graph.vertices)
        vertices.push_back(vertex.name + ": " + printPredicate(vertex.predicate, Arity::Node));
    const bool fits = joined(vertices, ", ").size() < longestLine;
    Lines clauses{"graph " + joined(vertices, fits ? ", " : "," + lineBreak(2))};
    Lines chains;
    for (std::size_t place = 0; place < graph.edges.size(); ++place) {
        const GraphQuery::Edge& edge = graph.edges[place];
        if (place == 0 || graph.edges[place - 1].to != edge.from)
            chains.push_back(graph.vertices[edge.from].name);
        chains.back() += " -> " + graph.vertices[edge.to].name;
    }
    if (!chains.empty())
        clauses.push_back("edges " + joined(chains, ", "));
    if (graph.exclusive)
        clauses.emplace_back("exclusive");
    return clauses;
}

Lines clausesOf(const SearchQuery& search) {
    Lines clauses{
        fmt::format("search {} from {}", spelling(search.kind), printPredicate(search.from, Arity::Node))};
    addPredicate(clauses, "stop", search.stop);
    addPredicate(clauses, "exclude", search.exclude);
    addPredicate(clauses, "hide", search.hide);
    return clauses;
}

} // namespace

std::string printTypes(std::span<const TypeName> types) {
    Lines names;
    std::ranges::transform(types, std::back_inserter(names), printType);
    if (names.size() <= 1)
        return names.empty() ? "op" : names.front();
    return "{" + joined(names, ", ") + "}";
}

std::string printPattern(const Pattern& pattern) {
    return patternText(pattern, std::nullopt);
}

std::string printLet(const Let& let) {
    const std::string head = let.parameters.empty() ? "" : "lambda " + joined(let.parameters, ", ") + ": ";
    return fmt::format("let {} = {}{}", let.name, head, printValue(let.value));
}

std::string printQuery(const Query& query) {
    Lines clauses = std::visit([](const auto& form) { return clausesOf(form); }, query.form);
    if (query.isWithoutConstants())
        clauses.emplace_back("without constants");
    std::string text;
    for (const std::string& comment : query.comments)
        text += comment + '\n';
    for (const Let& let : query.lets)
        text += printLet(let) + '\n';
    const std::string line = joined(clauses, " ");
    return text + (line.size() <= longestLine ? line : joined(clauses, "\n"));
}

} // namespace opscope
