#include "ui/results/listing.h"

#include "core/base/text.h"
#include "core/graph/display.h"
#include "core/report/short_names.h"
#include "core/report/table_report.h"

#include <set>
#include <sstream>

namespace opscope {
namespace {

std::optional<MatchRole> roleIn(const ListingRequest& request) {
    const Result<MatchRole> role = roleNamed(*request.answer, request.narrowing.role);
    return role ? std::optional(*role) : std::nullopt;
}

ResultTable tableFor(const ListingRequest& request) {
    const ResultTable::Options options{roleIn(request), request.columns};
    if (request.kind == ResultKind::Operators)
        return ResultTable::ofOperators(request.answer, options);
    if (request.kind == ResultKind::Matches)
        return ResultTable::ofMatches(request.answer, request.gathered->groups, options);
    return request.sheet
               ? ResultTable::ofPaths(request.answer, request.sheet->paths, request.sheet->first, options)
               : ResultTable::ofPaths(request.answer, request.gathered->listed.paths, 0, options);
}

std::vector<std::string> shortTexts(const std::vector<std::string>& names) {
    return shortNames(std::vector<std::string_view>(names.begin(), names.end()));
}

/// Each name in a cell is shortened by itself.
Listing::Column columnOfNameLists(const ResultTable& table) {
    std::vector<std::string> names;
    std::vector<std::size_t> rowOfName;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        for (const Participant& one : table.participantsOf(row)) {
            names.push_back(nodeLabel(table.model(), one.node));
            rowOfName.push_back(row);
        }
    }
    const auto joined = [&](const std::vector<std::string>& parts) {
        std::vector<std::string> cells(table.rowCount());
        for (std::size_t place = 0; place < parts.size(); ++place)
            cells[rowOfName[place]] += (cells[rowOfName[place]].empty() ? "" : ", ") + parts[place];
        return cells;
    };
    return {joined(names), joined(shortTexts(names))};
}

Listing::Column columnOf(const ResultTable& table, const ResultTable::Heading& heading,
                         const Control& control) {
    if (heading.kind == ResultTable::Heading::Kind::Names)
        return columnOfNameLists(table);
    Listing::Column column;
    for (std::size_t row = 0; row < table.rowCount() && !control.stopped(); ++row)
        column.whole.push_back(table.cellAt(row, heading).text);
    const FieldInfo* field = heading.column.field;
    const bool holdsNames = field != nullptr && (field->sort == Sort::String || field->sort == Sort::Node);
    if (holdsNames && !control.stopped())
        column.shortened = shortTexts(column.whole);
    return column;
}

/// All together, or a root and the values of its labels would each keep just the layer that they share.
void shortenNameColumns(Listing& listing) {
    std::vector<Listing::Column*> columns;
    std::vector<std::string_view> names;
    for (std::size_t place = 0; place < listing.columns.size(); ++place) {
        if (listing.table.headings()[place].kind == ResultTable::Heading::Kind::Name) {
            const Listing::Column* column = columns.emplace_back(&listing.columns[place]);
            names.insert(names.end(), column->whole.begin(), column->whole.end());
        }
    }
    const std::vector<std::string> texts = shortNames(names);
    for (auto first = texts.begin(); Listing::Column* column : columns) {
        column->shortened.assign(first, first + std::ssize(column->whole));
        first += std::ssize(column->whole);
    }
}

std::vector<std::string> longestOf(const std::vector<std::string>& texts) {
    constexpr std::size_t mostMeasured = 12;
    std::vector<std::string> longest(std::min(texts.size(), mostMeasured));
    std::ranges::partial_sort_copy(texts, longest, std::greater<>(), &std::string::size, &std::string::size);
    return longest;
}

void keepGroup(Listing& listing, const AlikeGroup& group) {
    const ListingRequest& request = listing.request;
    const ResultTable& table = listing.table;
    if (request.kind != ResultKind::Operators) {
        std::erase_if(listing.rows, [&](std::size_t row) {
            return !std::ranges::binary_search(group.members, table.entryOf(row));
        });
        return;
    }
    const Answer& answer = *request.answer;
    const std::optional<MatchRole> role = roleIn(request);
    std::set<Participant> inGroup;
    for (const std::size_t member : group.members) {
        const std::vector<Participant> some =
            answer.matches() != nullptr ? participantsIn(answer, answer.matches()->list[member], role)
                                        : participantsIn(request.gathered->listed.paths[member], role);
        inGroup.insert(some.begin(), some.end());
    }
    std::erase_if(listing.rows, [&](std::size_t row) { return !inGroup.contains(table.subjectOf(row, {})); });
}

/// A shape's "×" is typed as "x".
std::string asTyped(std::string_view text) {
    constexpr std::string_view times = "×";
    std::string typed = asciiLower(text);
    for (std::size_t at = typed.find(times); at != std::string::npos; at = typed.find(times, at))
        typed.replace(at, times.size(), "x");
    return typed;
}

/// A match or a path also holds the names and types of the nodes that have no column.
void keepRowsWithWords(Listing& listing, const Control& control) {
    std::istringstream filter(asTyped(listing.request.narrowing.filter));
    const std::vector<std::string> words(std::istream_iterator<std::string>(filter), {});
    const Model& model = listing.table.model();
    std::erase_if(listing.rows, [&](std::size_t row) {
        if (control.stopped())
            return true;
        std::string text;
        for (const Listing::Column& column : listing.columns)
            text += column.whole[row] + '\n' + (column.shortened.empty() ? "" : column.shortened[row] + '\n');
        for (const Participant& one : listing.table.participantsOf(row)) {
            if (!one.value)
                text += model[one.node].name + '\n' + model[one.node].type() + '\n';
        }
        text = asTyped(text);
        return std::ranges::any_of(
            words, [&](const std::string& word) { return text.find(word) == std::string::npos; });
    });
}

void sortListing(Listing& listing) {
    const ResultTable& table = listing.table;
    const auto heading =
        std::ranges::find(table.headings(), listing.request.sortedBy, &ResultTable::Heading::key);
    if (heading == table.headings().end()) {
        if (listing.request.isDescending)
            std::ranges::reverse(listing.rows);
        return;
    }
    std::vector<FieldCell::SortKey> keys(table.rowCount());
    for (const std::size_t row : listing.rows)
        keys[row] = table.cellAt(row, *heading).sortKey;
    std::ranges::stable_sort(listing.rows, [&](std::size_t one, std::size_t other) {
        return listing.request.isDescending ? keys[other] < keys[one] : keys[one] < keys[other];
    });
}

std::vector<std::size_t> stopsOf(const Listing& listing) {
    std::vector<bool> isSeen(listing.table.rowCount());
    std::vector<std::size_t> stops;
    for (const std::size_t row : listing.rows) {
        if (!isSeen[listing.table.entryOf(row)])
            stops.push_back(row);
        isSeen[listing.table.entryOf(row)] = true;
    }
    return stops;
}

std::vector<FieldColumn> attributesIn(const ResultTable& table) {
    std::vector<NodeId> nodes;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (const NodeId node = table.subjectOf(row, {}).node)
            nodes.push_back(node);
    }
    return attributeColumns(table.model(), nodes);
}

} // namespace

Result<Listing> makeListing(const ListingRequest& request, const Control& control) {
    if (const Result<void> prepared = prepareColumns(request.columns, *request.answer->analyses(), control);
        !prepared)
        return errorOf(prepared);
    Listing listing{request, tableFor(request)};
    for (const ResultTable::Heading& heading : listing.table.headings()) {
        listing.columns.push_back(columnOf(listing.table, heading, control));
        if (control.stopped())
            return cancelled();
    }
    shortenNameColumns(listing);
    for (Listing::Column& column : listing.columns)
        column.longest = longestOf(column.shown());
    listing.rows = allRowsOf(listing.table);
    if (request.narrowing.group)
        keepGroup(listing, request.gathered->groups[*request.narrowing.group]);
    if (!request.narrowing.filter.empty())
        keepRowsWithWords(listing, control);
    if (control.stopped())
        return cancelled();
    sortListing(listing);
    listing.stops = stopsOf(listing);
    listing.attributes = attributesIn(listing.table);
    return listing;
}

} // namespace opscope
