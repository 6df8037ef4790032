#pragma once

#include "core/query/syntax.h"

namespace opscope {

/// A place in a query where a condition decides which nodes or values fit.
struct Slot {
    enum class Kind : std::uint8_t {
        Start,
        Relay,
        End,
        Via,
        Vertex,
        Piece,
        Where,
        From,
        Stop,
        Exclude,
        Hide
    };

    Kind kind = Kind::Start;
    /// Among a graph's vertices, or among piecesOf().
    std::size_t place = 0;
    Arity arity = Arity::Node;
    /// For a piece that is no operator, whose guard speaks of `v` alone.
    bool isOfValue = false;
    /// "Start", "Node a", "The Conv"
    std::string title;

    /// Whether its clause names the nodes that may not pass.
    bool keepsOut() const { return kind >= Kind::Stop; }
};

/// No change to a condition changes the number or the order of these.
std::vector<Slot> slotsOf(const Query& query);

/// What holds for all that the slot lets pass. A piece's types are part of it.
Expr conditionIn(const Query& query, const Slot& slot);
void setCondition(Query& query, const Slot& slot, Expr condition);

/// The pieces of the main pattern, in the order of the text, that stand for one value of each match or cell.
std::vector<Pattern*> piecesOf(Query& query);

} // namespace opscope
