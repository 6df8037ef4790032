#pragma once

#include "core/blocks/alignment.h"

namespace opscope {

/// The alignment being worked on, with the way back from a vertex to its cell.
class Worktable {
public:
    explicit Worktable(const BareGraph& graph) : graph_(graph), seats_(graph.size()) {}

    const BareGraph& graph() const { return graph_; }
    const Alignment& alignment() const { return alignment_; }
    std::uint32_t rows() const { return alignment_.rows(); }
    std::uint32_t columns() const { return alignment_.columns; }
    Vertex at(std::uint32_t row, std::uint32_t column) const { return alignment_.at(row, column); }
    /// noIndex for a free vertex.
    std::uint32_t columnOf(Vertex vertex) const { return seats_[vertex].column; }
    std::uint32_t rowOf(Vertex vertex) const { return seats_[vertex].row; }
    bool isFree(Vertex vertex) const { return columnOf(vertex) == noIndex; }

    void load(Alignment alignment);
    /// Refuses a row that has a vertex twice.
    bool addRow(std::span<const Vertex> row);
    /// The rows that stay keep their order.
    void removeRows(const std::vector<bool>& isRemoved);

    /// Whether all columns have the same labels and the same inner edges.
    bool columnsAgree() const;
    /// By column: the column that it follows, or noIndex. It reads data from that, and from nothing in
    /// between. No column is named twice.
    std::vector<std::uint32_t> predecessors() const;

private:
    struct Seat {
        std::uint32_t column = noIndex;
        std::uint32_t row = 0;
    };

    const BareGraph& graph_;
    Alignment alignment_;
    std::vector<Seat> seats_;
};

} // namespace opscope
