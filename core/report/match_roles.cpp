#include "core/report/match_roles.h"

#include "core/base/phrases.h"
#include "core/base/text.h"

#include <algorithm>

namespace opscope {
namespace {

std::vector<Participant> asParticipants(std::span<const NodeId> nodes) {
    std::vector<Participant> participants;
    for (const NodeId node : nodes)
        participants.push_back({node});
    return participants;
}

/// In a walk or a search.
bool playsRole(const Answer& answer, NodeId node, MatchRole::Kind kind) {
    if (answer.cone() != nullptr)
        return (answer.cone()->cameFrom[node.index] == node) == (kind == MatchRole::Kind::Start);
    const Roles roles = answer.walk()->roles(node);
    return kind == MatchRole::Kind::Start ? roles.start
                                          : (kind == MatchRole::Kind::End ? roles.end : roles.relay);
}

} // namespace

std::vector<MatchRole> matchRoles(const Answer& answer) {
    using Kind = MatchRole::Kind;
    if (answer.walk() != nullptr)
        return {{Kind::Start, "start"}, {Kind::Relay, "relay"}, {Kind::End, "end"}};
    if (answer.cone() != nullptr)
        return {{Kind::Start, "start"}, {Kind::Relay, "reached"}};
    const bool isGraph = answer.kind() == QueryKind::Graph;
    std::vector<MatchRole> roles;
    if (!isGraph)
        roles.push_back({Kind::Root, "root"});
    for (std::size_t place = 0; const std::string& label : answer.matches()->labels)
        roles.push_back({isGraph ? Kind::Vertex : Kind::Label, isGraph ? label : '$' + label, place++});
    return roles;
}

Result<MatchRole> roleNamed(const Answer& answer, std::string_view name) {
    std::vector<std::string> names;
    for (const MatchRole& role : matchRoles(answer)) {
        if (role.name == name || role.name == '$' + std::string(name))
            return role;
        names.push_back(role.name);
    }
    return failure("the query has no role '" + printable(name) + "', only " + quotedList(names));
}

std::vector<Participant> participantsIn(const Answer& answer, const std::optional<MatchRole>& role) {
    if (!role || answer.matches() == nullptr) {
        std::vector<Participant> all = asParticipants(answer.nodes());
        if (role)
            std::erase_if(all,
                          [&](const Participant& one) { return !playsRole(answer, one.node, role->kind); });
        return all;
    }
    const bool areValues = role->kind == MatchRole::Kind::Label;
    std::vector<bool> isTaken(areValues ? answer.model().values.size() : answer.model().nodes.size());
    std::vector<Participant> all;
    for (const Match& match : answer.matches()->list) {
        for (const Participant& one : participantsIn(answer, match, role)) {
            const std::uint32_t index = areValues ? one.value.index : one.node.index;
            if (!isTaken[index])
                all.push_back(one);
            isTaken[index] = true;
        }
    }
    if (!areValues)
        std::ranges::sort(all);
    return all;
}

std::vector<Participant> participantsIn(const Answer& answer, const Match& match,
                                        const std::optional<MatchRole>& role) {
    // A pattern without an operator still has a root.
    if (role ? role->kind == MatchRole::Kind::Root : match.nodes.empty())
        return {{match.root}};
    if (!role)
        return asParticipants(match.nodes);
    if (role->kind == MatchRole::Kind::Vertex)
        return {{match.nodes[role->place]}};
    std::vector<Participant> bound;
    for (std::size_t place = role->place; place < match.bindings.size();
         place += answer.matches()->labels.size()) {
        if (const ValueId value = match.bindings[place])
            bound.push_back({answer.model()[value].producer, value});
    }
    return bound;
}

std::vector<Participant> participantsIn(const Path& path, const std::optional<MatchRole>& role) {
    if (!role)
        return asParticipants(path);
    if (role->kind == MatchRole::Kind::Start)
        return {{path.front()}};
    // A start that cannot move is no end.
    if (path.size() == 1)
        return {};
    const std::span<const NodeId> rest = std::span(path).subspan(1);
    return asParticipants(role->kind == MatchRole::Kind::End ? rest.last(1) : rest.first(rest.size() - 1));
}

const std::string& nameOf(const Model& model, const Participant& participant) {
    return participant.value ? model[participant.value].name : model[participant.node].name;
}

} // namespace opscope
