#include "core/query/syntax.h"

#include <algorithm>
#include <array>
#include <set>

namespace opscope {
namespace {

template <typename Tree>
void visitTree(const Tree& tree, const std::function<void(const Tree&)>& visit) {
    visit(tree);
    for (const Tree& operand : tree.operands)
        visitTree(operand, visit);
}

} // namespace

std::string_view spelling(Operation operation) {
    constexpr auto spellings =
        std::to_array<std::string_view>({"==", "!=", "<", "<=", ">", ">=", "in", "not in", "is", "is not",
                                         "=~", "+", "-", "*", "/", "//", "%", "**"});
    return spellings[static_cast<std::size_t>(operation)];
}

std::string_view spelling(SearchKind kind) {
    return std::to_array<std::string_view>(
        {"linked", "used", "scoped", "users"})[static_cast<std::size_t>(kind)];
}

bool Expr::operator==(const Expr& other) const = default;
bool Pattern::operator==(const Pattern& other) const = default;
bool Target::operator==(const Target& other) const = default;

bool InnerQuery::operator==(const InnerQuery& other) const {
    return query == other.query || (query && other.query && query->form == other.query->form);
}

bool Query::isWithoutConstants() const {
    return std::visit([](const auto& held) { return held.withoutConstants; }, form);
}

void Query::setWithoutConstants(bool isWithout) {
    std::visit([&](auto& held) { held.withoutConstants = isWithout; }, form);
}

const Expr& meaningOf(const Expr& expr) {
    return expr.kind == Expr::Kind::Named ? meaningOf(expr.operands.front()) : expr;
}

std::span<const Expr> conjunctsOf(const Expr& expr) {
    return expr.kind == Expr::Kind::And ? std::span(expr.operands) : std::span(&expr, 1);
}

const std::string* reasonOf(const Expr& expr) {
    return expr.kind == Expr::Kind::Call && expr.function == Function::Require
               ? std::get_if<std::string>(&expr.operands.back().literal)
               : nullptr;
}

bool readsLabels(const Expr& expr) {
    return expr.kind == Expr::Kind::Label || std::ranges::any_of(expr.operands, readsLabels);
}

void forEachPattern(const Query& query, const std::function<void(const Pattern&)>& visit) {
    const auto* find = query.as<FindQuery>();
    const auto* repeat = query.as<RepeatQuery>();
    if (find == nullptr && repeat == nullptr)
        return;
    for (const Definition& definition : find != nullptr ? find->definitions : repeat->definitions)
        visitTree(definition.pattern, visit);
    visitTree(find != nullptr ? find->pattern : repeat->cell, visit);
    if (repeat != nullptr && repeat->first)
        visitTree(*repeat->first, visit);
}

void forEachExpr(const Query& query, const std::function<void(const Expr&)>& visit) {
    const auto visitGiven = [&](std::initializer_list<const std::optional<Expr>*> clauses) {
        for (const std::optional<Expr>* clause : clauses) {
            if (clause->has_value())
                visitTree(**clause, visit);
        }
    };
    forEachPattern(query, [&](const Pattern& pattern) { visitGiven({&pattern.guard}); });
    if (const auto* walk = query.as<WalkQuery>()) {
        visitTree(walk->start, visit);
        visitGiven({&walk->relay, &walk->end, &walk->via});
    } else if (const auto* find = query.as<FindQuery>()) {
        visitGiven({&find->where});
    } else if (const auto* graph = query.as<GraphQuery>()) {
        for (const GraphQuery::Vertex& vertex : graph->vertices)
            visitTree(vertex.predicate, visit);
    } else if (const auto* search = query.as<SearchQuery>()) {
        visitTree(search->from, visit);
        visitGiven({&search->stop, &search->exclude, &search->hide});
    }
}

std::vector<std::string> labelsOf(const Query& query) {
    std::vector<std::string> labels;
    std::set<std::string_view> seen{""};
    forEachPattern(query, [&](const Pattern& pattern) {
        if (seen.insert(pattern.label).second)
            labels.push_back(pattern.label);
    });
    if (const auto* graph = query.as<GraphQuery>())
        std::ranges::transform(graph->vertices, std::back_inserter(labels), &GraphQuery::Vertex::name);
    return labels;
}

} // namespace opscope
