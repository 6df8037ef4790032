#pragma once

#include "core/match/answer.h"

/// The parts that nodes and values play in an answer.
namespace opscope {

struct MatchRole {
    enum class Kind : std::uint8_t { Start, Relay, End, Root, Vertex, Label };

    Kind kind = Kind::Start;
    /// As users write it: "start", "root", a `graph`'s name for a node, or "$x".
    std::string name;
    /// Of a vertex or a label, among Matches::labels.
    std::size_t place = 0;
};

/// A node, or a value that is bound to a label.
struct Participant {
    /// For a value its producer, if it has one.
    NodeId node;
    /// None for a node.
    ValueId value;

    auto operator<=>(const Participant&) const = default;
};

std::vector<MatchRole> matchRoles(const Answer& answer);
/// A label may be given without its "$". The error lists the roles that there are.
Result<MatchRole> roleNamed(const Answer& answer, std::string_view name);

/// Those that play a role, or without one the nodes. In the whole answer they come once each, in its order.
std::vector<Participant> participantsIn(const Answer& answer, const std::optional<MatchRole>& role);
std::vector<Participant> participantsIn(const Answer& answer, const Match& match,
                                        const std::optional<MatchRole>& role);
std::vector<Participant> participantsIn(const Path& path, const std::optional<MatchRole>& role);

/// As the file has it; empty for an unnamed node.
const std::string& nameOf(const Model& model, const Participant& participant);

} // namespace opscope
