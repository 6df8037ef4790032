#include "core/report/text_report.h"

#include "core/base/text.h"
#include "core/graph/display.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace opscope {
namespace {

template <typename Word>
std::string joinedPath(const Path& path, const Word& wordFor) {
    constexpr std::size_t keptAtEachEnd = 5;
    std::vector<std::string> words;
    for (std::size_t place = 0; place < path.size(); ++place) {
        if (place == keptAtEachEnd && path.size() > 2 * keptAtEachEnd + 1) {
            words.push_back(fmt::format("({} more)", path.size() - 2 * keptAtEachEnd));
            place = path.size() - keptAtEachEnd;
        }
        words.push_back(printable(wordFor(path[place])));
    }
    return fmt::format("{}", fmt::join(words, " → "));
}

std::string matchText(const Answer& answer, const Match& match) {
    const Model& model = answer.model();
    const std::vector<std::string>& labels = answer.matches()->labels;
    std::vector<std::string> lines;
    if (answer.kind() == QueryKind::Graph) {
        for (std::size_t place = 0; place < labels.size(); ++place)
            lines.push_back(printable(labels[place]) + ": " + model.mention(match.nodes[place]));
        return fmt::format("{}", fmt::join(lines, "\n       "));
    }
    lines.push_back(model.mention(match.root) + ", " + counted(match.nodes.size(), "node") +
                    (match.cells.empty() ? "" : " in " + counted(match.cells.size(), "cell")));
    constexpr std::size_t mostValues = 6;
    for (std::size_t label = 0; label < labels.size(); ++label) {
        std::vector<std::string> names;
        for (std::size_t place = label; place < match.bindings.size() && names.size() <= mostValues;
             place += labels.size()) {
            if (match.bindings[place])
                names.push_back(names.size() < mostValues ? printable(model[match.bindings[place]].name)
                                                          : "…");
        }
        if (!names.empty())
            lines.push_back(fmt::format("${} = {}", printable(labels[label]), fmt::join(names, ", ")));
    }
    return fmt::format("{}", fmt::join(lines, "\n       "));
}

std::string groupText(const Model& model, std::string_view source, const MissGroup& group) {
    const NearMiss& miss = group.members.front();
    std::string text = miss.reason + ".\n";
    const auto addLine = [&](std::string_view label, const std::string& content) {
        text += fmt::format("       {:12}{}\n", label, content);
    };
    addLine("root:", model.mention(miss.root));
    if (miss.blockedAt != miss.root)
        addLine("blocked at:", model.mention(miss.blockedAt));
    const std::size_t count = group.members.size();
    if (count > 1) {
        constexpr std::size_t mostIds = 6;
        std::vector<std::string> ids;
        for (std::size_t place = 1; place < count && ids.size() <= mostIds; ++place)
            ids.push_back(ids.size() < mostIds ? printable(model.idText(group.members[place].root)) : "…");
        addLine("likewise:", fmt::format("{} more, at node{} {}", groupedDigits(count - 1),
                                         count == 2 ? "" : "s", fmt::join(ids, ", ")));
    }
    if (miss.piece) {
        const std::string_view piece = source.substr(miss.piece->begin, miss.piece->end - miss.piece->begin);
        addLine("query:", printable(piece.substr(0, piece.find('\n'))));
    }
    if (const std::size_t admitted = group.admittedCount(); group.fix)
        addLine("to admit:",
                group.fix->summary + (admitted < count ? fmt::format(" ({} of them)", admitted) : ""));
    return text;
}

} // namespace

std::string reachText(const Answer& answer) {
    const Model& model = answer.model();
    const Cone& cone = *answer.cone();
    std::set<ValueId> all;
    for (const ValueId value : cone.goesDown ? model.mainGraph().outputs : model.mainGraph().inputs) {
        if (value && (cone.goesDown || model[value].isGraphInput))
            all.insert(value);
    }
    const std::string_view noun = cone.goesDown ? "output" : "input";
    if (all.size() <= 1)
        return fmt::format("Reaches {} {}", cone.ends.empty() ? "no model" : "the model's", noun);
    if (cone.ends.size() == all.size())
        return "Reaches all of the model's " + counted(all.size(), noun);
    return fmt::format("Reaches {} of the model's {}",
                       cone.ends.empty() ? "none" : groupedDigits(cone.ends.size()),
                       counted(all.size(), noun));
}

std::string walkText(const Answer& answer, const BigCount& pathCount, std::span<const Path> paths) {
    const Walk& walk = *answer.walk();
    const Model& model = walk.model();
    std::string text = fmt::format("{}: {}, {} path{}\n", printable(model.path.string()), countText(answer),
                                   pathCount.digits(), pathCount == 1 ? "" : "s");
    std::size_t idWidth = 0;
    std::size_t typeWidth = 0;
    std::size_t rolesWidth = 0;
    for (const NodeId id : walk.opset()) {
        idWidth = std::max(idWidth, model.idText(id).size());
        typeWidth = std::max(typeWidth, model[id].type().size());
        rolesWidth = std::max(rolesWidth, rolesText(walk.roles(id)).size());
    }
    text += walk.opset().empty() ? "" : "\n";
    for (const NodeId id : walk.opset()) {
        text += fmt::format("  {:>{}}  {:{}}  {:{}}  {}\n", printable(model.idText(id)), idWidth,
                            printable(model[id].type()), typeWidth, rolesText(walk.roles(id)), rolesWidth,
                            printable(model[id].name));
    }
    if (!paths.empty())
        text += pathCount == paths.size()
                    ? "\nPaths\n"
                    : fmt::format("\nThe first {} (--paths N for more)\n", counted(paths.size(), "path"));
    const auto typeAndId = [&](NodeId id) {
        return fmt::format("{} {}", model[id].type(), model.idText(id));
    };
    for (std::size_t place = 0; place < paths.size(); ++place)
        text += fmt::format("  {:>3}. {}\n", place + 1, joinedPath(paths[place], typeAndId));
    return text;
}

std::string countText(const Answer& answer) {
    const std::size_t count = answer.count();
    std::string text = counted(count, answer.kind() == QueryKind::Repeat ? "chain" : "operator");
    if (answer.kind() == QueryKind::Find || answer.kind() == QueryKind::Graph)
        text = groupedDigits(count) + (count == 1 ? " match" : " matches");
    if (answer.reachedLimit())
        return "at least " + text;
    return answer.complete() ? text : text + " (incomplete)";
}

std::string answerText(const Answer& answer) {
    const Model& model = answer.model();
    std::string text = fmt::format("{}: {}\n{}", printable(model.path.string()), countText(answer),
                                   answer.count() > 0 ? "\n" : "");
    for (std::size_t place = 0; place < answer.count(); ++place) {
        text += fmt::format("  {:>3}. {}\n", place + 1,
                            answer.matches() != nullptr ? matchText(answer, answer.matches()->list[place])
                                                        : model.mention(answer.nodes()[place]));
    }
    if (const Cone* cone = answer.cone(); cone != nullptr && (answer.count() > 0 || !cone->ends.empty())) {
        text += fmt::format("\n{}\n", reachText(answer));
        for (const ValueId value : cone->ends)
            text += fmt::format("  {}\n",
                                trimmed(printable(model[value].name) + "  " + typeText(model[value].type)));
    }
    return text;
}

std::string explanationText(const Answer& answer, std::string_view source, const Explanation& explanation) {
    const Model& model = answer.model();
    std::string text = fmt::format("{}: {}", printable(model.path.string()), countText(answer));
    if (explanation.nodeMatches)
        return text + ", and that node is part of the answer\n";
    text +=
        fmt::format(", {} near miss{}", groupedDigits(explanation.total), explanation.total == 1 ? "" : "es");
    if (explanation.groupCount < explanation.total)
        text += " of " + counted(explanation.groupCount, "kind");
    if (explanation.groups.size() < explanation.groupCount)
        text += fmt::format(" (the closest {} follow)", explanation.groups.size());
    text += '\n';
    for (std::size_t place = 0; place < explanation.groups.size(); ++place)
        text += fmt::format("\n  {:>3}. {}", place + 1, groupText(model, source, explanation.groups[place]));
    return text;
}

std::string rolesText(Roles roles) {
    std::vector<std::string_view> words;
    for (const auto& [held, word] : {std::pair<bool, std::string_view>(bool{roles.start}, "start"),
                                     {bool{roles.relay}, "relay"},
                                     {bool{roles.end}, "end"}}) {
        if (held)
            words.push_back(word);
    }
    return fmt::format("{}", fmt::join(words, ", "));
}

std::string pathText(const Model& model, const Path& path) {
    return joinedPath(path, [&](NodeId id) { return model[id].type(); });
}

} // namespace opscope
