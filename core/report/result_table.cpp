#include "core/report/result_table.h"

#include "core/graph/display.h"
#include "core/report/text_report.h"

#include <algorithm>

namespace opscope {
namespace {

using HeadingKind = ResultTable::Heading::Kind;

Datum nameDatum(const Participant& participant) {
    if (participant.value)
        return {participant.value};
    return participant.node ? Datum{participant.node} : Datum{Datum::None()};
}

Datum countDatum(std::size_t count) {
    return {static_cast<std::int64_t>(count)};
}

} // namespace

ResultTable::ResultTable(Of of, AnswerPtr answer, std::optional<MatchRole> role)
    : of_(of), answer_(std::move(answer)), role_(std::move(role)) {}

ResultTable ResultTable::ofOperators(AnswerPtr answer, const Options& options) {
    ResultTable table(Of::Operators, std::move(answer), options.role);
    const Answer& found = *table.answer_;
    table.participants_ = participantsIn(found, options.role);
    for (std::uint32_t entry = 0; entry < table.participants_.size(); ++entry)
        table.rows_.push_back({entry});
    table.headings_ = {{HeadingKind::Id, "id"}, {HeadingKind::Type, "type"}};
    if (found.cone() != nullptr) {
        table.headings_.push_back({HeadingKind::Visit, "visit"});
        table.visits_.resize(found.model().nodes.size());
        for (std::uint32_t visit = 0; const NodeId node : found.nodes())
            table.visits_[node.index] = ++visit;
    } else {
        table.headings_.push_back({HeadingKind::Roles, "role"});
        table.noteRoles();
    }
    table.addFields(options.columns);
    table.headings_.push_back({HeadingKind::Name, "name"});
    return table;
}

ResultTable ResultTable::ofMatches(AnswerPtr answer, const AlikeGroups& groups, const Options& options) {
    ResultTable table(Of::Matches, std::move(answer), options.role);
    const Answer& found = *table.answer_;
    const bool isChain = found.kind() == QueryKind::Repeat;
    const bool listsCells = isChain && (!options.role || options.role->kind == MatchRole::Kind::Label);
    for (std::uint32_t entry = 0; entry < found.count(); ++entry) {
        const std::size_t cells = listsCells ? found.matches()->list[entry].cells.size() : 1;
        for (std::uint32_t cell = 0; cell < cells; ++cell)
            table.rows_.push_back({entry, cell});
    }

    const std::vector<MatchRole> roles = options.role ? std::vector{*options.role} : matchRoles(found);
    table.headings_ = {{HeadingKind::Number, isChain ? "chain" : "match"}};
    if (listsCells)
        table.headings_.push_back({HeadingKind::Cell, "cell"});
    for (const MatchRole& role : roles) {
        if (!listsCells || role.kind != MatchRole::Kind::Root)
            table.headings_.push_back({HeadingKind::Name, role.name, role});
        if (&role == &roles.front())
            table.addFields(options.columns);
    }
    if (groups.size() > 1) {
        table.headings_.push_back({HeadingKind::Structure, "structure"});
        table.remarks_.resize(found.count());
        for (const AlikeGroup& group : groups) {
            for (const std::size_t member : group.members)
                table.remarks_[member] = group.difference;
        }
    }
    return table;
}

ResultTable ResultTable::ofPaths(AnswerPtr answer, std::vector<Path> paths, const BigCount& first,
                                 const Options& options) {
    ResultTable table(Of::Paths, std::move(answer), options.role);
    table.paths_ = std::move(paths);
    table.first_ = first;
    for (std::uint32_t entry = 0; entry < table.paths_.size(); ++entry)
        table.rows_.push_back({entry});
    const std::vector<MatchRole> roles = matchRoles(*table.answer_);
    const MatchRole& shown = options.role ? *options.role : roles.front();
    table.headings_ = {
        {HeadingKind::Number, "path"},
        {shown.kind == MatchRole::Kind::Relay ? HeadingKind::Names : HeadingKind::Name, shown.name, shown}};
    table.addFields(options.columns);
    if (!options.role)
        table.headings_.insert(table.headings_.end(), {{HeadingKind::Route, "types"},
                                                       {HeadingKind::Name, roles.back().name, roles.back()},
                                                       {HeadingKind::Length, "length"}});
    return table;
}

bool ResultTable::operatorsAlwaysShow(const FieldColumn& column) {
    return column.name == "id" || column.name == "type" || column.name == "name";
}

void ResultTable::addFields(const std::vector<FieldColumn>& columns) {
    for (const FieldColumn& column : columns) {
        if (of_ != Of::Operators || !operatorsAlwaysShow(column))
            headings_.push_back({HeadingKind::Field, column.name, {}, column});
    }
}

void ResultTable::noteRoles() {
    if (role_ && role_->kind == MatchRole::Kind::Label) {
        remarks_.assign(participants_.size(), role_->name);
        return;
    }
    std::vector<std::string> byNode(model().nodes.size());
    for (const MatchRole& role : matchRoles(*answer_)) {
        if (role.kind == MatchRole::Kind::Label)
            continue;
        for (const Participant& one : participantsIn(*answer_, role))
            byNode[one.node.index] += (byNode[one.node.index].empty() ? "" : ", ") + role.name;
    }
    for (const Participant& one : participants_)
        remarks_.push_back(std::move(byNode[one.node.index]));
}

ResultTable ResultTable::only(std::initializer_list<Heading::Kind> kinds) const {
    ResultTable table = *this;
    table.headings_.clear();
    for (const Heading::Kind kind : kinds) {
        std::ranges::copy_if(headings_, std::back_inserter(table.headings_),
                             [&](const Heading& heading) { return heading.kind == kind; });
    }
    return table;
}

ResultTable ResultTable::withAllNames() const {
    ResultTable table = *this;
    if (of_ != Of::Operators && !role_)
        table.headings_.push_back({HeadingKind::Names, "nodes"});
    return table;
}

std::vector<NodeId> ResultTable::nodesOf(std::size_t row) const {
    const std::size_t entry = entryOf(row);
    if (of_ == Of::Paths)
        return paths_[entry];
    if (of_ == Of::Operators)
        return participants_[entry].node ? std::vector{participants_[entry].node} : std::vector<NodeId>();
    const Match& match = answer_->matches()->list[entry];
    return match.nodes.empty() ? std::vector{match.root} : match.nodes;
}

std::vector<Participant> ResultTable::participantsOf(std::size_t row) const {
    const std::size_t entry = entryOf(row);
    if (of_ == Of::Paths)
        return participantsIn(paths_[entry], role_);
    if (of_ == Of::Matches && !role_) {
        const Match& match = answer_->matches()->list[entry];
        return match.cells.empty() ? participantsIn(*answer_, match, role_)
                                   : participantsIn(match.cells[rows_[row].cell], role_);
    }
    const Participant subject = subjectOf(row, {});
    return subject == Participant() ? std::vector<Participant>() : std::vector{subject};
}

Participant ResultTable::subjectOf(std::size_t row, const Heading& heading) const {
    const auto [entry, cell] = rows_[row];
    const std::optional<MatchRole>& role = heading.role ? heading.role : role_;
    if (of_ == Of::Operators)
        return participants_[entry];
    if (of_ == Of::Paths) {
        const std::vector<Participant> playing = participantsIn(paths_[entry], role);
        return playing.empty() ? Participant() : playing.back();
    }
    const Matches& matches = *answer_->matches();
    const Match& match = matches.list[entry];
    if (role && role->kind == MatchRole::Kind::Label) {
        const ValueId value = matches.bound(match, matches.labels[role->place], cell);
        return value ? Participant{model()[value].producer, value} : Participant();
    }
    if (role && role->kind == MatchRole::Kind::Vertex)
        return {match.nodes[role->place]};
    return {cell == 0 || match.cells[cell].empty() ? match.root : match.cells[cell].back()};
}

// A reader of JSON would round a larger number.
Datum ResultTable::numberAt(std::size_t row, Scratch& scratch) const {
    constexpr std::uint64_t largestExact = std::uint64_t{1} << 53U;
    const BigCount number = numberOf(row) + 1;
    return number > largestExact ? scratch.keep(number.digits()) : countDatum(number.atMost(largestExact));
}

Datum ResultTable::datumAt(std::size_t row, const Heading& heading, Scratch& scratch) const {
    const std::size_t entry = entryOf(row);
    const Participant subject = subjectOf(row, heading);
    switch (heading.kind) {
    case HeadingKind::Number: return numberAt(row, scratch);
    case HeadingKind::Cell: return countDatum(rows_[row].cell + 1);
    case HeadingKind::Id:
        return subject.node ? scratch.keep(model().idText(subject.node)) : Datum{Datum::None()};
    case HeadingKind::Type:
        return subject.node ? Datum{std::string_view(model()[subject.node].type())} : Datum{Datum::None()};
    case HeadingKind::Roles:
    case HeadingKind::Structure: return {std::string_view(remarks_[entry])};
    case HeadingKind::Visit: return countDatum(visits_[subject.node.index]);
    case HeadingKind::Name:
        return of_ == Of::Operators ? Datum{std::string_view(nameOf(model(), subject))} : nameDatum(subject);
    case HeadingKind::Names: {
        std::vector<Datum> names;
        std::ranges::transform(participantsOf(row), std::back_inserter(names), nameDatum);
        return scratch.keep(std::move(names));
    }
    case HeadingKind::Length: return countDatum(paths_[entry].size());
    case HeadingKind::Route: return scratch.keep(pathText(model(), paths_[entry]));
    case HeadingKind::Field:
        return datumOf(*answer_->analyses(), heading.column, subject, scratch, answer_->isWithoutConstants());
    }
    return {};
}

FieldCell ResultTable::cellAt(std::size_t row, const Heading& heading) const {
    Scratch scratch;
    const FieldInfo* field = heading.column.field;
    return cellOf(model(), datumAt(row, heading, scratch), scratch,
                  field != nullptr ? field->quantity : nullptr);
}

} // namespace opscope
