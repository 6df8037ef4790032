#pragma once

#include "core/blocks/bare_graph.h"

namespace opscope {

/// A would-be repeat as a table: a column for each instance, and a row for the vertices that correspond.
struct Alignment {
    std::uint32_t columns = 0;
    /// Row by row.
    std::vector<Vertex> cells;

    std::uint32_t rows() const { return columns == 0 ? 0 : nextIndex(cells) / columns; }
    Vertex at(std::uint32_t row, std::uint32_t column) const { return cells[row * columns + column]; }
    std::span<const Vertex> row(std::uint32_t place) const {
        return std::span(cells).subspan(place * columns, columns);
    }

    std::vector<Vertex> column(std::uint32_t place) const {
        std::vector<Vertex> vertices;
        vertices.reserve(rows());
        for (std::size_t cell = place; cell < cells.size(); cell += columns)
            vertices.push_back(cells[cell]);
        return vertices;
    }

    Alignment withColumns(const std::vector<std::uint32_t>& kept) const {
        Alignment narrower{nextIndex(kept), {}};
        for (std::uint32_t place = 0; place < rows(); ++place) {
            for (const std::uint32_t column : kept)
                narrower.cells.push_back(at(place, column));
        }
        return narrower;
    }
};

} // namespace opscope
