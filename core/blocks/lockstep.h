#pragma once

#include "core/blocks/box_tree.h"
#include "core/blocks/worktable.h"

#include <queue>

namespace opscope {

/// Grows all columns of a worktable together. An edge of the guiding column leads to a new row if every
/// column has such an edge to a free vertex of its own, in the same box, with the same label and the same
/// edges to the rows so far.
class Lockstep {
public:
    Lockstep(Worktable& table, const BoxTree& boxes, Effort& effort)
        : table_(table), graph_(table.graph()), boxes_(boxes), effort_(effort) {}

    /// Adds the ancestors of the rows, the nearest first.
    void growUpstream(std::uint32_t guide);
    /// Adds the descendants of the rows, the nearest first, each with its ancestors.
    void growDownstream(std::uint32_t guide);

private:
    enum class Way : std::uint8_t { Up, Down, DownByGuess };
    enum class Outcome : std::uint8_t { Added, Refused, Ambiguous };

    /// An edge of the guide, from a row to a vertex outside.
    struct Lead {
        Vertex target = 0;
        std::uint32_t row = 0;
        std::uint32_t slot = 0;
        std::uint32_t output = 0;
        /// Among the links of the row's vertex.
        std::uint32_t place = 0;

        auto operator<=>(const Lead&) const = default;
    };
    using Leads = std::priority_queue<Lead, std::vector<Lead>, std::greater<>>;

    void noteLeadsUp(std::uint32_t row);
    void noteLeadsDown(std::uint32_t row);
    void followLeadsUp();
    Outcome follow(const Lead& lead, Way way);
    std::span<const BareGraph::Link> linksLike(const Lead& lead, Way way, Vertex from) const;
    void listChoices(const Lead& lead, Way way, std::uint32_t column, std::vector<Vertex>& choices);
    Vertex bestChoice(const Lead& lead, Way way, std::uint32_t column, std::uint64_t wiring);
    std::uint32_t resemblance(Vertex one, Vertex other) const;
    std::uint64_t wiringTo(std::uint32_t column, Vertex vertex);

    Worktable& table_;
    const BareGraph& graph_;
    const BoxTree& boxes_;
    Effort& effort_;
    std::uint32_t guide_ = 0;
    std::priority_queue<Lead> up_;
    Leads down_;
    /// Leads that wait, since a way upstream may yet tell which vertices correspond.
    Leads doubtful_;
    std::vector<Vertex> row_;
    std::vector<Vertex> choices_;
    /// The guide's own choices.
    std::vector<Vertex> rivals_;
};

} // namespace opscope
