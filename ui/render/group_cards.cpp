#include "ui/render/group_cards.h"

#include "core/diagram/box_names.h"
#include "core/graph/display.h"
#include "core/measure/parameters.h"
#include "ui/render/strings.h"

#include <algorithm>

namespace opscope {
namespace {

constexpr double overviewRoom = 170;

Family familyOf(BlockRole role) {
    switch (role) {
    case BlockRole::Attention: return Family::Control;
    case BlockRole::Linear:
    case BlockRole::Convolution: return Family::Layer;
    case BlockRole::Norm: return Family::Normalization;
    case BlockRole::Activation: return Family::Activation;
    case BlockRole::Quantization: return Family::Quantization;
    case BlockRole::Rotation: return Family::Movement;
    default: return Family::Math;
    }
}

QString joinedByDots(QStringList parts) {
    parts.removeAll(QString());
    return parts.join(" · ");
}

bool holdsNumbers(const ValueType& type) {
    return type.element != ElementType::Int64 && type.element != ElementType::Bool;
}

} // namespace

GroupCards::GroupCards(const Composition& composition, const Typography& fonts)
    : composition_(composition),
      model_(*composition.model),
      outline_(composition.outline()),
      fonts_(fonts),
      isOverview_(composition.view.page.has_value()),
      room_(isOverview_ ? overviewRoom : card::titleRoom) {
    const Diagram& diagram = composition.diagram;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> entering;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> leaving;
    for (std::uint32_t edge = 0; edge < diagram.edges.size(); ++edge) {
        const auto [from, to] = diagram.links[diagram.edges[edge].link];
        if (diagram.boxes[to].group)
            entering.emplace_back(to, edge);
        if (diagram.boxes[from].group)
            leaving.emplace_back(from, edge);
    }
    edgesIn_ = {diagram.boxes.size(), entering};
    edgesOut_ = {diagram.boxes.size(), leaving};
}

Summarizer& GroupCards::summarizerOf(const Outline& outline) {
    return summarizers_.try_emplace(&outline, model_, outline).first->second;
}

/// An overview leaves frames out to save room, so there a title names those modules too.
Card GroupCards::titled(GroupId first, GroupId last, std::uint32_t count) const {
    std::string title = rangeName(outline_[first].name, outline_[last].name);
    for (GroupId outer = outline_[first].parent;
         isOverview_ && outline_[outer].parent && composition_.view.folding[outer] == Fold::Flat;
         outer = outline_[outer].parent) {
        if (outline_[outer].kind == Group::Kind::Module && !outline_.wrapsGraph(outer))
            title = joinedPath(outline_[outer].name, title);
    }
    return {.title = fonts_.tail(TextStyle::Title, shown(title), room_),
            .tally = count > 1 ? "×" + toQt(groupedDigits(count)) : QString()};
}

Card GroupCards::ofFrame(const Diagram::Frame& frame) const {
    const Group& group = outline_[frame.group];
    if (group.kind == Group::Kind::Block)
        return {.title = fonts_.head(TextStyle::Title, shown(group.name), card::titleRoom)};
    return titled(frame.group, frame.lastGroup, frame.runLength);
}

QString GroupCards::moduleOf(std::span<const NodeId> nodes, std::uint32_t frame) const {
    const auto main = std::ranges::find_if(nodes, [&](NodeId id) { return outline_.traits.isData(id); });
    if (!composition_.style.showsNames || main == nodes.end())
        return {};
    const QStringList parts = shown(model_[*main].scope).split('/', Qt::SkipEmptyParts);
    const bool isFrame = frame != noIndex && !parts.isEmpty() &&
                         shown(outline_[composition_.diagram.frames[frame].group].name).endsWith(parts.back());
    return parts.isEmpty() || isFrame ? QString() : parts.back();
}

QString GroupCards::parametersText(std::span<const NodeId> nodes) const {
    const Amount count = parametersOf(model_, nodes);
    if (count.isNothing())
        return {};
    return toQt(amountText(count, Unit::Count)) + (count.known == 1 ? " parameter" : " parameters");
}

QString GroupCards::briefOf(std::span<const NodeId> nodes, std::uint32_t frame) const {
    const QString parameters = parametersText(nodes);
    const double left = room_ - fonts_.width(TextStyle::Detail, " · " + parameters);
    return joinedByDots({fonts_.head(TextStyle::Detail, moduleOf(nodes, frame), left), parameters});
}

/// The main input is the first that holds numbers to be read, and the main output the last to be made.
QString GroupCards::mainShapeAmong(std::span<const std::uint32_t> edges, bool areInputs) const {
    const std::vector<Diagram::Edge>& all = composition_.diagram.edges;
    const auto typeOn = [&](std::uint32_t edge) -> const ValueType& { return model_[all[edge].origin].type; };
    const auto rank = [&](std::uint32_t index) {
        const Diagram::Edge& edge = all[index];
        const NodeId node = areInputs ? edge.consumer : model_[edge.origin].producer;
        const std::int64_t order = outline_.traits.order[node.index];
        return std::tuple(edge.isEcho, !outline_.traits.isData(node), !holdsNumbers(typeOn(index)),
                          areInputs && isSideValue(model_, outline_.traits, model_[edge.origin]),
                          areInputs ? order : -order);
    };
    if (edges.empty())
        return {};
    const std::uint32_t main = std::ranges::min(edges, {}, rank);
    const bool varies = std::ranges::any_of(edges, [&](std::uint32_t echo) {
        return all[echo].isEcho && all[echo].link == all[main].link &&
               std::ranges::none_of(edges, [&](std::uint32_t other) {
                   return !all[other].isEcho && typeOn(other) == typeOn(echo);
               });
    });
    return varies ? QString() : shapeLabelOf(model_, {&all[main].origin, 1}, fonts_, room_).text;
}

std::pair<QString, QString> GroupCards::shapesOf(std::uint32_t box) const {
    if (!composition_.style.showsShapes)
        return {};
    return {mainShapeAmong(edgesIn_[box], true), mainShapeAmong(edgesOut_[box], false)};
}

void GroupCards::addLine(Card& card, const QString& text) const {
    if (!text.isEmpty())
        card.lines.push_back({{}, fonts_.head(TextStyle::Detail, text, room_)});
}

void GroupCards::addShapes(Card& card, std::uint32_t box) const {
    const auto [in, out] = shapesOf(box);
    if (in == out) {
        // In an overview the blocks that keep a shape would all repeat it.
        if (!in.isEmpty() && !(isOverview_ && card.isBlock))
            addLine(card, in + " → same");
    } else if (const QString both = (in + " → " + out).trimmed(); fonts_.width(TextStyle::Detail, both) <= room_) {
        addLine(card, both);
    } else {
        addLine(card, in);
        addLine(card, out.isEmpty() ? out : "→ " + out);
    }
}

void GroupCards::addSummary(Card& card, const Summary& summary) const {
    constexpr qsizetype mostLines = 2;
    const auto wrapped = [&](const QString& text) {
        QStringList lines;
        for (const QString& word : text.split(' ')) {
            if (!lines.isEmpty() && fonts_.width(TextStyle::Detail, lines.back() + ' ' + word) <= room_)
                lines.back() += ' ' + word;
            else
                lines << word;
        }
        return lines;
    };
    QStringList lines;
    for (std::size_t terms = std::min<std::size_t>(summary.terms.size(), 8); terms > 0; --terms) {
        lines = wrapped(toQt(summary.text(terms)));
        if (lines.size() <= mostLines)
            break;
    }
    for (qsizetype line = 0; line < std::min(lines.size(), mostLines); ++line)
        addLine(card, line + 1 < mostLines ? lines[line] : lines.mid(line).join(' '));
}

Card GroupCards::ofBox(std::uint32_t box) {
    const Diagram::Box& closed = composition_.diagram.boxes[box];
    const Group& group = outline_[closed.group];
    const Architecture& architecture = composition_.revision->architecture;
    const Outline& summed = isOverview_ ? outline_ : architecture.outlineToSumUp(outline_, group.id);
    const Summary& summary = summarizerOf(summed).of(group.id);
    const std::vector<NodeId> nodes = outline_.nodesIn(group.id);

    GroupId block = group.kind == Group::Kind::Block ? group.id : GroupId();
    if (isOverview_ && !block && closed.runLength == 1)
        block = summary.soleBlock;
    if (block) {
        Card card{.title = fonts_.head(TextStyle::Title, shown(outline_[block].name), card::titleRoom),
                  .family = familyOf(outline_[block].role),
                  .isBlock = true};
        addLine(card, briefOf(nodes, closed.frame));
        if (!isOverview_)
            addSummary(card, summary);
        addShapes(card, box);
        return card;
    }
    Card card = titled(closed.group, closed.lastGroup, closed.runLength);
    addSummary(card, summary);
    card.summaryLines = card.lines.size();
    addShapes(card, box);
    const QString parameters = parametersText(nodes);
    const bool countsOperators = !isOverview_ || (parameters.isEmpty() && group.kind != Group::Kind::Stretch);
    const QString size = joinedByDots({countsOperators ? toQt(counted(group.operatorCount, "operator")) : "", parameters});
    addLine(card, size + (closed.runLength > 1 && !size.isEmpty() ? " each" : ""));
    return card;
}

} // namespace opscope
