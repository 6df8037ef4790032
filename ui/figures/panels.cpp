#include "ui/figures/panels.h"

#include "core/graph/display.h"
#include "core/graph/operator_classes.h"
#include "core/report/alike.h"
#include "ui/render/shape_label.h"
#include "ui/render/strings.h"

#include <set>

namespace opscope {
namespace {

/// What the picture of a match says beside its structure: by the kind of fact and its place, in words.
using Facts = std::map<std::pair<int, std::string>, std::string>;

/// The most telling first.
enum FactKind : std::uint8_t { InputShape, OutputShape, Constant, Setting, Outlet, InnerShape };

std::string typeInWords(const Model& model, const Value& value) {
    const QString text = wireText(model, value);
    return text.isEmpty() ? "an unknown shape" : text.toStdString();
}

void addFactsOf(const Model& model, const Node& node, const std::set<NodeId>& members, const Style& style,
                const std::string& place, Facts& facts) {
    const std::string type = printable(node.type());
    std::array<std::size_t, 2> counts{};
    for (std::size_t slot = 0; slot < node.inputs.size(); ++slot) {
        if (!node.inputs[slot] ||
            (!model[node.inputs[slot]].isConstant && members.contains(model[node.inputs[slot]].producer)))
            continue;
        const Value& value = model[node.inputs[slot]];
        // The order of such inputs makes no other structure.
        const bool isUnordered = isCommutative(*node.op);
        const std::string key =
            place + std::to_string(isUnordered ? counts.at(value.isConstant ? 1 : 0)++ : slot);
        if (value.isConstant && style.showsWeights)
            facts[{Constant, key}] =
                type + ' ' + (isUnordered ? "" : inputLabel(node, slot) + ' ') + constantText(value);
        else if (!value.isConstant && style.showsShapes)
            facts[{InputShape, key}] = "from " + typeInWords(model, value);
    }
    for (const Attribute& attribute :
         style.showsAttributes ? std::span(node.attributes) : std::span<const Attribute>())
        facts[{Setting, place + attribute.name}] =
            printable(attribute.name) + ' ' + attributeText(model, attribute);
    for (std::size_t slot = 0; slot < node.outputs.size(); ++slot) {
        if (!node.outputs[slot])
            continue;
        const Value& value = model[node.outputs[slot]];
        const std::span<const Use> uses = model.uses[value.id.index];
        const auto inside =
            std::ranges::count_if(uses, [&](const Use& use) { return members.contains(use.node); });
        const std::string key = place + std::to_string(slot);
        if (inside > 0 && (inside < std::ssize(uses) || value.isGraphOutput))
            facts[{Outlet, key}] = type + " is also read outside";
        if (style.showsShapes)
            facts[{inside > 0 ? InnerShape : OutputShape, key}] =
                (inside > 0 ? type + " gives " : "to ") + typeInWords(model, value);
    }
}

Facts factsOf(const Model& model, const Path& nodes, const Style& style) {
    const std::set<NodeId> members(nodes.begin(), nodes.end());
    std::map<std::string, int> seen;
    Facts facts;
    for (const NodeId id : nodes) {
        if (const Node& node = model[id]; !node.op->isConstant)
            addFactsOf(model, node, members, style,
                       node.type() + ' ' + std::to_string(++seen[node.type()]) + ' ', facts);
    }
    return facts;
}

/// Matches of one structure that are drawn the same.
struct Look {
    Facts facts;
    std::vector<std::size_t> members;
};

/// As few facts as tell it from each of the others, as far as its own facts do.
QStringList whatSetsOff(const Look& look, std::span<const Look> all) {
    std::vector<const Look*> rivals;
    for (const Look& other : all) {
        if (&other != &look)
            rivals.push_back(&other);
    }
    QStringList words;
    for (const auto& fact : look.facts) {
        const auto differs = [&](const Look* rival) {
            const auto same = rival->facts.find(fact.first);
            return same == rival->facts.end() || same->second != fact.second;
        };
        if (std::erase_if(rivals, differs) > 0)
            words << toQt(fact.second);
    }
    return words;
}

QString nounOf(const Answer& answer) {
    return answer.kind() == QueryKind::Walk ? "Path"
                                            : (answer.kind() == QueryKind::Repeat ? "Chain" : "Match");
}

/// "2–5, 9"
QString rangesOf(std::span<const std::size_t> members) {
    constexpr qsizetype mostRanges = 6;
    QStringList ranges;
    for (std::size_t first = 0, last = 0; first < members.size(); first = ++last) {
        while (last + 1 < members.size() && members[last + 1] == members[last] + 1)
            ++last;
        if (ranges.size() == mostRanges)
            return ranges.join(", ") + ", …";
        ranges << QString::number(members[first] + 1) +
                      (last > first ? QString("–%1").arg(members[last] + 1) : "");
    }
    return ranges.join(", ");
}

ContactPanel panelOf(const Answer& answer, const Pick& pick, const Look& look, QStringList differences,
                     const Style& style) {
    const std::size_t count = look.members.size();
    ContactPanel panel{pick, count > 1
                                 ? toQt(groupedDigits(count)) + " alike"
                                 : (style.isClean ? "1 " + nounOf(answer).toLower() : titleOf(answer, pick))};
    differences.removeAll(QString());
    if (!differences.isEmpty())
        panel.title += ": " + differences.join(", ");
    if (count > 1 && !style.isClean)
        panel.subtitle = "Numbers " + rangesOf(look.members) + "; the first is drawn";
    return panel;
}

} // namespace

Result<Picks> picksOf(const Answer& answer, std::size_t most, const Control& control) {
    Picks picks;
    if (answer.walk() != nullptr) {
        return PathIndex::build(*answer.walk(), control).and_then([&](const PathIndex& index) {
            picks.areAll = index.count() <= most;
            return index.paths(0, most, control).map([&](const std::vector<Path>& paths) {
                for (const Path& path : paths)
                    picks.list.push_back({picks.list.size(), path});
                return std::move(picks);
            });
        });
    }
    const std::size_t count =
        answer.matches() != nullptr ? answer.count() : std::min<std::size_t>(answer.count(), 1);
    picks.areAll = count <= most;
    for (std::size_t place = 0; place < std::min(count, most); ++place) {
        const Path nodes = answer.pick(place + 1).value();
        picks.list.push_back({place, nodes.empty() ? Path{answer.matches()->list[place].root} : nodes});
    }
    return picks;
}

QString titleOf(const Answer& answer, const Pick& pick) {
    return nounOf(answer) + ' ' + toQt((pick.number + 1).brief());
}

Result<ContactPanels> panelsOf(const Answer& answer, const Style& style, std::size_t most,
                               const Control& control) {
    const Result<Picks> picks =
        picksOf(answer, answer.walk() != nullptr ? std::max(most, mostListedPaths) : answer.count(), control);
    if (!picks)
        return errorOf(picks);
    ListedPaths paths;
    if (answer.walk() != nullptr)
        std::ranges::transform(picks->list, std::back_inserter(paths.paths), &Pick::nodes);
    Result<AlikeGroups> groups = answer.walk() != nullptr ? gatherPaths(answer.model(), paths, control)
                                                          : gatherMatches(answer, control);
    if (!groups)
        return errorOf(groups);
    if (groups->empty() && !picks->list.empty())
        groups->push_back({{0}});

    ContactPanels panels{.areAll = picks->areAll};
    for (const AlikeGroup& group : *groups) {
        std::map<Facts, std::size_t> places;
        std::vector<Look> looks;
        for (const std::size_t member : group.members) {
            if (control.stopped())
                return cancelled();
            const auto [place, isNew] =
                places.try_emplace(factsOf(answer.model(), picks->list[member].nodes, style), looks.size());
            if (isNew)
                looks.push_back({place->first});
            looks[place->second].members.push_back(member);
        }
        for (const Look& look : looks) {
            if (panels.list.size() == most)
                return ContactPanels{std::move(panels.list), false};
            ContactPanel& panel = panels.list.emplace_back(
                panelOf(answer, picks->list[look.members.front()], look,
                        QStringList{toQt(group.difference)} + whatSetsOff(look, looks), style));
            if (!picks->areAll)
                panel.subtitle = "Among the first " + toQt(counted(picks->list.size(), "path"));
        }
    }
    return panels;
}

} // namespace opscope
