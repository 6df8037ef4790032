#pragma once

#include "core/report/result_table.h"
#include "ui/results/gathering.h"
#include "ui/results/path_pager.h"

namespace opscope {

enum class ResultKind : std::uint8_t { Matches, Operators, Paths };

/// Which rows the user wants, on every page of Results.
struct Narrowing {
    /// Words that a row must all hold.
    std::string filter;
    /// Empty for all.
    std::string role;
    /// Among Gathered::groups.
    std::optional<std::size_t> group;

    bool hidesMatches() const { return !filter.empty() || group.has_value(); }
    bool operator==(const Narrowing&) const = default;
};

struct ListingRequest {
    ResultKind kind = ResultKind::Operators;
    ResultTable::AnswerPtr answer;
    /// Null where the rows do not depend on it.
    std::shared_ptr<const Gathered> gathered;
    /// The paths to list; without it, those that were gathered.
    std::shared_ptr<const PathPager::Sheet> sheet;
    Narrowing narrowing;
    std::vector<FieldColumn> columns;
    /// A column's key. With none of that name, the rows are in the answer's order.
    std::string sortedBy;
    bool isDescending = false;

    bool operator==(const ListingRequest&) const = default;
};

/// A table as a page of Results shows it: filtered, sorted, and with every cell in words.
struct Listing {
    /// The texts are by row of the table.
    struct Column {
        std::vector<std::string> whole;
        /// Empty unless it holds names.
        std::vector<std::string> shortened;
        /// The few longest that are shown, for its width.
        std::vector<std::string> longest;

        const std::vector<std::string>& shown() const { return shortened.empty() ? whole : shortened; }
    };

    ListingRequest request;
    ResultTable table;
    std::vector<Column> columns;
    /// The rows of the table that are listed, in their order.
    std::vector<std::size_t> rows;
    /// The first of them for each match or path.
    std::vector<std::size_t> stops;
    /// Those that its nodes have.
    std::vector<FieldColumn> attributes;
};

Result<Listing> makeListing(const ListingRequest& request, const Control& control);

} // namespace opscope
