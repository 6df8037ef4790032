#include "ui/render/group_cards.h"

#include "core/diagram/box_names.h"
#include "core/graph/display.h"
#include "core/measure/parameters.h"
#include "ui/render/strings.h"

#include <QRegularExpression>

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

/// A repeated block that is made of modules goes by the first or the last of them.
const std::string& nameAtEnd(const Outline& outline, GroupId id, bool isLast) {
    const Group& group = outline[id];
    if (group.kind != Group::Kind::Repeat || group.name.find("…") == std::string::npos)
        return group.name;
    return outline[isLast ? group.children.back() : group.children.front()].name;
}

QString joinedByDots(QStringList parts) {
    parts.removeAll(QString());
    return parts.join(" · ");
}

bool holdsNumbers(const ValueType& type) {
    return type.element != ElementType::Int64 && type.element != ElementType::Bool;
}

/// With "…" for each long expression; empty if no size is known.
QString briefShapeText(const ValueType& type) {
    constexpr std::size_t longest = 12;
    if (!type.shape || (!type.shape->empty() && std::ranges::none_of(*type.shape, &Dimension::known)))
        return {};
    QStringList sizes;
    for (const Dimension& dimension : *type.shape) {
        const std::string text = dimensionText(dimension, type.shape->size() == 1);
        sizes << (text.size() > longest ? "…" : toQt(text));
    }
    return sizes.isEmpty() ? "scalar" : sizes.join("×");
}

} // namespace

GroupCards::GroupCards(const Composition& composition, const Typography& fonts, GroupMemo& memo)
    : composition_(composition),
      model_(*composition.model),
      outline_(composition.outline()),
      fonts_(fonts),
      isOverview_(composition.view.page.has_value()),
      room_(isOverview_ ? overviewRoom : card::titleRoom),
      memo_(memo) {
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
    return memo_.summarizers.try_emplace(&outline, model_, outline).first->second;
}

/// An overview leaves frames out to save room, so there a title names those modules too.
Card GroupCards::titled(GroupId first, GroupId last, std::uint32_t count) const {
    std::string title = rangeName(nameAtEnd(outline_, first, false), nameAtEnd(outline_, last, true));
    const bool isCount = outline_[first].kind == Group::Kind::Stretch && title.find("…") == std::string::npos;
    for (GroupId outer = outline_[first].parent;
         isOverview_ && !isCount && outline_[outer].parent && composition_.view.folding[outer] == Fold::Flat;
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
    if (!composition_.style.namesNodes() || main == nodes.end())
        return {};
    const QStringList parts = shown(model_[*main].scope).split('/', Qt::SkipEmptyParts);
    const bool isFrame =
        frame != noIndex && !parts.isEmpty() &&
        shown(outline_[composition_.diagram.frames[frame].group].name).endsWith(parts.back());
    return parts.isEmpty() || isFrame ? QString() : parts.back();
}

QString GroupCards::parametersText(std::span<const NodeId> nodes) const {
    const Amount count = parametersOf(model_, nodes);
    if (count.isNothing())
        return {};
    return toQt(amountText(count, Unit::Count)) + (count.known == 1 ? " parameter" : " parameters");
}

const QString& GroupCards::parametersText(GroupId group) {
    const auto [text, isNew] = memo_.parameters.try_emplace(group);
    if (isNew)
        text->second = parametersText(outline_.nodesIn(group));
    return text->second;
}

QString GroupCards::briefOf(std::span<const NodeId> nodes, std::uint32_t frame) const {
    const QString parameters = parametersText(nodes);
    const double left = room_ - fonts_.width(TextStyle::Detail, " · " + parameters);
    return joinedByDots({fonts_.head(TextStyle::Detail, moduleOf(nodes, frame), left), parameters});
}

/// A wire may stand for nodes on both sides of the group's boundary.
ValueId GroupCards::valueAtBoundary(const Diagram::Edge& edge, const Group& group, bool isInput) const {
    if (edge.isBypass)
        return isInput ? edge.value : edge.origin;
    const auto holderOf = [&](NodeId node) {
        GroupId holder = outline_.groupOf[node.index];
        while (outline_[holder].depth > group.depth)
            holder = outline_[holder].parent;
        return holder;
    };
    const GroupId own = holderOf(isInput ? edge.consumer : model_[edge.origin].producer);
    ValueId value = edge.value;
    while (value != edge.origin && (holderOf(model_[value].producer) == own) == isInput)
        value = model_[model_[value].producer].inputs.front();
    return value;
}

/// The main input is the first that holds numbers to be read, and the main output the last to be made.
QString GroupCards::mainShapeOf(std::uint32_t box, bool isInput) const {
    const std::span<const std::uint32_t> edges = (isInput ? edgesIn_ : edgesOut_)[box];
    if (edges.empty() || !composition_.style.showsShapes)
        return {};
    const std::vector<Diagram::Edge>& all = composition_.diagram.edges;
    const Group& group = outline_[composition_.diagram.boxes[box].group];
    const auto valueOn = [&](std::uint32_t edge) -> const Value& {
        return model_[valueAtBoundary(all[edge], group, isInput)];
    };
    const auto rank = [&](std::uint32_t index) {
        const Diagram::Edge& edge = all[index];
        const NodeId node = isInput ? edge.consumer : model_[edge.origin].producer;
        const std::int64_t order = outline_.traits.order[node.index];
        return std::tuple(!outline_.traits.isData(node), !holdsNumbers(valueOn(index).type),
                          isInput && isSideValue(model_, outline_.traits, model_[edge.origin]),
                          isInput ? order : -order);
    };
    std::vector<std::uint32_t> drawn;
    std::ranges::copy_if(edges, std::back_inserter(drawn),
                         [&](std::uint32_t edge) { return !all[edge].isEcho; });
    const std::uint32_t main =
        std::ranges::min(drawn.empty() ? edges : std::span<const std::uint32_t>(drawn), {}, rank);
    const QString text = briefShapeText(valueOn(main).type);
    // The other groups of an open run must agree with the one that is drawn.
    const auto differs = [&](std::uint32_t echo) {
        if (!all[echo].isEcho || all[echo].link != all[main].link)
            return false;
        const ValueType& type = valueOn(echo).type;
        return std::ranges::none_of(drawn, [&](std::uint32_t edge) { return valueOn(edge).type == type; }) &&
               briefShapeText(type) != text;
    };
    return std::ranges::any_of(edges, differs) ? QString() : text;
}

void GroupCards::addLine(Card& card, const QString& text) const {
    if (!text.isEmpty())
        card.lines.push_back({{}, fonts_.head(TextStyle::Detail, text, room_)});
}

void GroupCards::addShapes(Card& card, std::uint32_t box) const {
    const QString in = mainShapeOf(box, true);
    const QString out = mainShapeOf(box, false);
    if (in == out) {
        // In an overview the blocks that keep a shape would all repeat it.
        if (!in.isEmpty() && !(isOverview_ && card.isBlock))
            addLine(card, in + " → same");
    } else if (const QString both = (in + " → " + out).trimmed();
               fonts_.width(TextStyle::Detail, both) <= room_) {
        addLine(card, both);
    } else {
        addLine(card, isOverview_ && !out.isEmpty() ? QString() : in);
        addLine(card, out.isEmpty() ? out : "→ " + out);
    }
}

void GroupCards::addSummary(Card& card, const Summary& summary) const {
    constexpr qsizetype mostLines = 2;
    const auto wrapped = [&](const QString& text) {
        QStringList lines;
        // A count stays with what it counts.
        static const QRegularExpression gap("(?<!×) (?!×)");
        for (const QString& word : text.split(gap)) {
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

    GroupId block = group.kind == Group::Kind::Block ? group.id : GroupId();
    if (isOverview_ && !block && closed.runLength == 1)
        block = summary.soleBlock;
    if (block) {
        Card card{.title = fonts_.head(TextStyle::Title, shown(outline_[block].name), card::titleRoom),
                  .family = familyOf(outline_[block].role),
                  .isBlock = true};
        // An overview has no room to say more of a norm or an activation than which it is.
        if (!isOverview_ || summary.layerCount > 0 || card.family == Family::Layer)
            addLine(card, briefOf(outline_.nodesIn(group.id), closed.frame));
        if (!isOverview_)
            addSummary(card, summary);
        addShapes(card, box);
        return card;
    }
    Card card = titled(closed.group, closed.lastGroup, closed.runLength);
    addSummary(card, summary);
    card.summaryLines = card.lines.size();
    card.isStacked = closed.runLength > 1 || (summary.terms.size() == 1 && summary.terms.front().count > 1);
    card.isAside = isOverview_ && summary.layerCount == 0;
    if (composition_.view.coarseness > 0)
        return card;
    addShapes(card, box);
    // Twins may differ in their shape arithmetic.
    const bool areOfOneSize = closed.operatorCount == closed.runLength * group.operatorCount;
    const QString size =
        joinedByDots({isOverview_ || !areOfOneSize ? "" : toQt(counted(group.operatorCount, "operator")),
                      card.isAside ? QString() : parametersText(group.id)});
    addLine(card, size + (closed.runLength > 1 && !size.isEmpty() ? " each" : ""));
    return card;
}

} // namespace opscope
