#include "core/suggest/slots.h"

#include "core/base/text.h"
#include "core/query/expressions.h"
#include "core/query/printer.h"

namespace opscope {
namespace {

using SlotKind = Slot::Kind;

template <typename Piece>
void gatherPieces(Piece& pattern, std::vector<Piece*>& pieces) {
    using enum Pattern::Kind;
    if (pattern.kind == Not)
        return;
    // A label on `_` would keep it from matching an empty input.
    if (pattern.isPlainOperator() || pattern.kind == Constant || pattern.kind == Input ||
        (pattern.kind == Any && !pattern.label.empty()))
        pieces.push_back(&pattern);
    for (Piece& operand : pattern.operands)
        gatherPieces(operand, pieces);
}

template <typename Piece, typename Whole>
std::vector<Piece*> piecesIn(Whole& query) {
    std::vector<Piece*> pieces;
    if (auto* find = std::get_if<FindQuery>(&query.form))
        gatherPieces<Piece>(find->pattern, pieces);
    else if (auto* repeat = std::get_if<RepeatQuery>(&query.form))
        gatherPieces<Piece>(repeat->cell, pieces);
    return pieces;
}

/// The clause of a slot that a query need not have.
template <typename Whole>
auto& optionalClause(Whole& query, SlotKind kind) {
    switch (kind) {
    case SlotKind::Relay: return std::get<WalkQuery>(query.form).relay;
    case SlotKind::End: return std::get<WalkQuery>(query.form).end;
    case SlotKind::Via: return std::get<WalkQuery>(query.form).via;
    case SlotKind::Stop: return std::get<SearchQuery>(query.form).stop;
    case SlotKind::Exclude: return std::get<SearchQuery>(query.form).exclude;
    case SlotKind::Hide: return std::get<SearchQuery>(query.form).hide;
    default: return std::get<FindQuery>(query.form).where;
    }
}

/// The negation of each operand, joined the other way.
Expr oppositeOf(Expr condition) {
    if (condition.kind != Expr::Kind::And && condition.kind != Expr::Kind::Or)
        return negationOf(std::move(condition));
    for (Expr& operand : condition.operands)
        operand = oppositeOf(std::move(operand));
    return junctionOf(condition.kind == Expr::Kind::And ? Expr::Kind::Or : Expr::Kind::And,
                      std::move(condition.operands));
}

void setPiece(Pattern& piece, const Expr& condition) {
    std::vector<Expr> rest;
    piece.types.clear();
    for (const Expr& part : conjunctsOf(condition)) {
        if (piece.isPlainOperator() && piece.types.empty() && part.kind == Expr::Kind::Types)
            piece.types = part.types;
        else
            rest.push_back(part);
    }
    piece.guard = junctionOf(Expr::Kind::And, std::move(rest));
    if (piece.guard->literal == Literal(true))
        piece.guard.reset();
}

std::string titleOf(const Pattern& piece) {
    if (!piece.label.empty())
        return "$" + piece.label;
    if (piece.isPlainOperator())
        return "The " + printTypes(piece.types);
    return piece.kind == Pattern::Kind::Constant ? "The constant" : "The input";
}

} // namespace

std::vector<Pattern*> piecesOf(Query& query) {
    return piecesIn<Pattern>(query);
}

std::vector<Slot> slotsOf(const Query& query) {
    std::vector<Slot> slots;
    if (const auto* walk = query.as<WalkQuery>()) {
        slots = {{.kind = SlotKind::Start, .title = "Start"},
                 {.kind = SlotKind::Relay, .arity = Arity::Step, .title = "Relay"}};
        if (walk->end)
            slots.push_back({.kind = SlotKind::End, .title = "End"});
        slots.push_back({.kind = SlotKind::Via, .title = "Via"});
    } else if (const auto* graph = query.as<GraphQuery>()) {
        for (const GraphQuery::Vertex& vertex : graph->vertices)
            slots.push_back(
                {.kind = SlotKind::Vertex, .place = slots.size(), .title = "Node " + vertex.name});
    } else if (query.kind() == QueryKind::Search) {
        slots = {{.kind = SlotKind::From, .title = "From"},
                 {.kind = SlotKind::Stop, .title = "Stop"},
                 {.kind = SlotKind::Exclude, .title = "Exclude"},
                 {.kind = SlotKind::Hide, .title = "Hide"}};
    }
    for (const Pattern* piece : piecesIn<const Pattern>(query))
        slots.push_back(
            {SlotKind::Piece, slots.size(), Arity::Guard, !piece->isPlainOperator(), titleOf(*piece)});
    if (query.kind() == QueryKind::Find)
        slots.push_back({.kind = SlotKind::Where, .arity = Arity::Match, .title = "Where"});
    return slots;
}

Expr conditionIn(const Query& query, const Slot& slot) {
    switch (slot.kind) {
    case SlotKind::Start: return query.walk().start;
    case SlotKind::From: return std::get<SearchQuery>(query.form).from;
    case SlotKind::Vertex: return std::get<GraphQuery>(query.form).vertices[slot.place].predicate;
    case SlotKind::Piece: {
        const Pattern& piece = *piecesIn<const Pattern>(query)[slot.place];
        return junctionOf(
            Expr::Kind::And,
            listOf(piece.types.empty() ? literalOf(true) : typeTestOf(subjectOf(Subject::X), piece.types),
                   piece.guard.value_or(literalOf(true))));
    }
    default: {
        const std::optional<Expr>& clause = optionalClause(query, slot.kind);
        if (!clause)
            return literalOf(true);
        return slot.keepsOut() ? oppositeOf(*clause) : *clause;
    }
    }
}

void setCondition(Query& query, const Slot& slot, Expr condition) {
    switch (slot.kind) {
    case SlotKind::Start: std::get<WalkQuery>(query.form).start = std::move(condition); break;
    case SlotKind::From: std::get<SearchQuery>(query.form).from = std::move(condition); break;
    case SlotKind::Vertex:
        std::get<GraphQuery>(query.form).vertices[slot.place].predicate = std::move(condition);
        break;
    case SlotKind::Piece: setPiece(*piecesOf(query)[slot.place], condition); break;
    default:
        if (condition.literal == Literal(true) && slot.kind != SlotKind::End)
            optionalClause(query, slot.kind).reset();
        else
            optionalClause(query, slot.kind) = slot.keepsOut() ? oppositeOf(std::move(condition)) : condition;
    }
}

} // namespace opscope
