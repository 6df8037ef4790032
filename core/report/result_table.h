#pragma once

#include "core/report/alike.h"
#include "core/report/field_cell.h"
#include "core/report/field_columns.h"

namespace opscope {

/// An answer's operators, matches or paths as rows and columns. It never changes, so any thread may read it.
class ResultTable {
public:
    struct Heading {
        enum class Kind : std::uint8_t {
            /// Of the match or path, from 1.
            Number,
            /// Of the chain's cell, from 1.
            Cell,
            Id,
            Type,
            Roles,
            /// A node's place in a search, from 1.
            Visit,
            /// Of whoever plays `role` in the row; of the row's subject without one.
            Name,
            /// A list: the names of the row's participants.
            Names,
            Length,
            /// The types along a path.
            Route,
            /// How the match differs from most.
            Structure,
            Field,
        };

        Kind kind = Kind::Name;
        /// What exports call it.
        std::string key;
        std::optional<MatchRole> role;
        FieldColumn column;
    };

    struct Options {
        /// Only those who play it are listed.
        std::optional<MatchRole> role;
        /// An analysis's field is unknown until prepareColumns() has run.
        std::vector<FieldColumn> columns;
    };

    using AnswerPtr = std::shared_ptr<const Answer>;

    /// A row for each node, or for each value of a label.
    static ResultTable ofOperators(AnswerPtr answer, const Options& options = {});
    /// A row for each match, or for each cell of a chain. Fields are those of the root.
    static ResultTable ofMatches(AnswerPtr answer, const AlikeGroups& groups, const Options& options = {});
    /// `paths` are numbered from `first` on. Fields are those of a path's last node.
    static ResultTable ofPaths(AnswerPtr answer, std::vector<Path> paths, const BigCount& first,
                               const Options& options = {});

    /// Whether ofOperators() has a column for that field anyway.
    static bool operatorsAlwaysShow(const FieldColumn& column);

    /// With just the columns of these kinds, in this order.
    ResultTable only(std::initializer_list<Heading::Kind> kinds) const;
    /// With a last column of all the names in each match or path.
    ResultTable withAllNames() const;

    const AnswerPtr& answer() const { return answer_; }
    const Model& model() const { return answer_->model(); }
    const std::vector<Heading>& headings() const { return headings_; }
    std::size_t rowCount() const { return rows_.size(); }

    /// The place of a row's match among all, of its path among those given, or else the row itself.
    std::size_t entryOf(std::size_t row) const { return rows_[row].entry; }
    /// Of a row's match or path, from 0.
    BigCount numberOf(std::size_t row) const { return first_ + rows_[row].entry; }
    /// All of its match or path, whatever the role; or its one node, if it has one.
    std::vector<NodeId> nodesOf(std::size_t row) const;
    /// Those of them that play the role.
    std::vector<Participant> participantsOf(std::size_t row) const;
    /// Whom a cell is about; nobody if a label is not bound.
    Participant subjectOf(std::size_t row, const Heading& heading) const;

    /// It may point into `scratch` and into this table.
    Datum datumAt(std::size_t row, const Heading& heading, Scratch& scratch) const;
    FieldCell cellAt(std::size_t row, const Heading& heading) const;

private:
    enum class Of : std::uint8_t { Operators, Matches, Paths };

    struct Row {
        std::uint32_t entry = 0;
        std::uint32_t cell = 0;
    };

    ResultTable(Of of, AnswerPtr answer, std::optional<MatchRole> role);

    void addFields(const std::vector<FieldColumn>& columns);
    void noteRoles();
    Datum numberAt(std::size_t row, Scratch& scratch) const;

    Of of_;
    AnswerPtr answer_;
    std::optional<MatchRole> role_;
    std::vector<Heading> headings_;
    std::vector<Row> rows_;
    /// These are by entry.
    std::vector<Participant> participants_;
    std::vector<Path> paths_;
    /// The roles of an operator, or the structure of a match.
    std::vector<std::string> remarks_;
    /// By node index, for a search.
    std::vector<std::uint32_t> visits_;
    BigCount first_;
};

} // namespace opscope
