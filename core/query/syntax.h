#pragma once

#include "core/query/pattern.h"

namespace opscope {

enum class Direction : std::uint8_t { Down, Up };

/// `from … through … to …`
struct WalkQuery {
    Expr start;
    std::optional<Expr> relay;
    std::optional<Expr> end;
    std::optional<Expr> via;
    Direction direction = Direction::Down;
    bool greedy = false;
    std::optional<std::uint32_t> minLength;
    std::optional<std::uint32_t> maxLength;
    Origin lengthClause;
    bool withoutConstants = false;

    bool operator==(const WalkQuery&) const = default;
};

/// `find … where … contained`, and with `replace` a rewrite.
struct FindQuery {
    std::vector<Definition> definitions;
    Pattern pattern;
    std::optional<Expr> where;
    bool contained = false;
    std::optional<Target> replacement;
    Origin whereClause;
    Origin containedClause;
    /// Drops each match whose root lies within another match.
    bool greedy = false;
    bool withoutConstants = false;

    bool operator==(const FindQuery&) const = default;
};

/// `repeat … next … first … same … min …`
struct RepeatQuery {
    std::vector<Definition> definitions;
    Pattern cell;
    std::string next;
    std::optional<Pattern> first;
    std::vector<std::string> same;
    std::uint32_t fewestCells = 1;
    Origin minClause;
    bool withoutConstants = false;

    bool operator==(const RepeatQuery&) const = default;
};

/// `graph a: …, b: … edges a -> b`
struct GraphQuery {
    struct Vertex {
        std::string name;
        Expr predicate;

        bool operator==(const Vertex&) const = default;
    };
    /// By place in `vertices`.
    struct Edge {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        Origin origin;

        bool operator==(const Edge&) const = default;
    };

    std::vector<Vertex> vertices;
    std::vector<Edge> edges;
    bool exclusive = false;
    Origin exclusiveClause;
    bool withoutConstants = false;

    bool operator==(const GraphQuery&) const = default;
};

enum class SearchKind : std::uint8_t { Linked, Used, Scoped, Users };

std::string_view spelling(SearchKind kind);

/// `search … from … stop … exclude … hide …`
struct SearchQuery {
    SearchKind kind = SearchKind::Linked;
    Expr from;
    std::optional<Expr> stop;
    std::optional<Expr> exclude;
    std::optional<Expr> hide;
    bool withoutConstants = false;

    bool operator==(const SearchQuery&) const = default;
};

/// In the order of the alternatives of Query::form.
enum class QueryKind : std::uint8_t { Walk, Find, Repeat, Graph, Search };

/// `let name = …`. Each use carries what the name stands for, so a form can be run without these.
struct Let {
    std::string name;
    /// Those of a lambda.
    std::vector<std::string> parameters;
    Expr value;

    bool operator==(const Let&) const = default;
};

struct Query {
    std::variant<WalkQuery, FindQuery, RepeatQuery, GraphQuery, SearchQuery> form;
    /// Each with its "#". They are kept so that editing in the form loses none.
    std::vector<std::string> comments;
    std::vector<Let> lets;

    QueryKind kind() const { return static_cast<QueryKind>(form.index()); }
    /// Null if it is of another kind.
    template <typename Form>
    const Form* as() const {
        return std::get_if<Form>(&form);
    }
    /// Throws if the query is not a walk.
    const WalkQuery& walk() const { return std::get<WalkQuery>(form); }
    bool isWithoutConstants() const;
    void setWithoutConstants(bool isWithout);
    bool operator==(const Query&) const = default;
};

/// The labels that a query's patterns bind, in the order of its text; for `graph`, the names of its nodes.
std::vector<std::string> labelsOf(const Query& query);

/// Calls `visit` with each pattern and each part of one, in the order of the text.
void forEachPattern(const Query& query, const std::function<void(const Pattern&)>& visit);

/// Calls `visit` with each predicate and each part of one, guards included.
void forEachExpr(const Query& query, const std::function<void(const Expr&)>& visit);

} // namespace opscope
