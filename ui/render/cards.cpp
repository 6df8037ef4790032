#include "ui/render/cards.h"

#include "core/graph/display.h"
#include "ui/render/strings.h"
#include "ui/render/typography.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

using Box = Diagram::Box;

constexpr double nameRoom = 128;
constexpr double titleRoom = 220;
constexpr double detailRoom = 170;
constexpr std::size_t mostRows = 8;
constexpr double shapeRoom = 260;

/// Widths come in steps, so that layers whose names differ by a digit get the same layout from the cache.
double rounded(double width) {
    constexpr double step = 8;
    return std::ceil(width / step) * step;
}

class Composer {
public:
    explicit Composer(Composition& composition)
        : composition_(composition), model_(*composition.model), outline_(composition.revision->outline) {
        for (const auto& op : model_.operators) {
            families_.push_back(familyOf(*op));
            types_.push_back(shown(op->type));
        }
    }

    void compose() {
        const Diagram& diagram = composition_.diagram;
        composition_.sketch.flow = composition_.style.flow;
        composition_.cards.reserve(diagram.boxes.size());
        for (const Box& box : diagram.boxes) {
            composition_.cards.push_back(box.node ? operatorCard(box)
                                                  : (box.group ? groupCard(box) : valueCard(box)));
            measure(composition_.cards.back(), box);
        }
        describeOutputs();
        for (std::size_t box = 0; box < diagram.boxes.size(); ++box)
            composition_.sketch.boxes.push_back(sketchOf(diagram.boxes[box], composition_.cards[box]));
        for (const Diagram::Link& link : diagram.links)
            composition_.sketch.links.push_back({link.from, link.to, true});
        for (const Diagram::Edge& edge : diagram.edges) {
            if (!isAside(model_[edge.value]))
                composition_.sketch.links[edge.link].isAside = false;
        }
        for (const Diagram::Frame& frame : diagram.frames) {
            Card title = titleCard(outline_[frame.group]);
            title.size = {rounded(titleWidth(title) + card::toggleWidth + 2 * card::padding),
                          card::frameTitleHeight};
            composition_.sketch.frames.push_back({{title.size.width(), title.size.height()}, frame.parent});
            composition_.frameCards.push_back(std::move(title));
        }
    }

private:
    /// A shape, or what nodes all over the model read, as they do a mask.
    bool isAside(const Value& value) const {
        constexpr std::size_t manyUses = 8;
        constexpr std::size_t nodesApart = 20;
        const std::span<const Use> uses = model_.uses[value.id.index];
        return (value.producer && outline_.isShapeArithmetic[value.producer.index]) ||
               (uses.size() >= manyUses &&
                uses.back().node.index - uses.front().node.index > nodesApart * uses.size());
    }

    Card::Line rowLine(const Node& node, const Diagram::Row& row, std::uint32_t index) const {
        if (row.graph) {
            const Graph& graph = model_[row.graph];
            const QString name =
                graph.isFunction ? "function" : fonts_.head(TextStyle::Detail, shown(graph.name), nameRoom);
            return {name, toQt(counted(graph.nodes.size(), "node")) + " ›", index};
        }
        const Value& value = model_[row.value];
        const QString text = value.isConstant ? toQt(constantText(value)) : "from shapes";
        return {fonts_.head(TextStyle::Detail, toQt(inputLabel(node, row.slot)), nameRoom),
                fonts_.head(TextStyle::Detail, text, detailRoom), index};
    }

    Card operatorCard(const Box& box) const {
        const Node& node = model_[box.node];
        Card result{.title = types_[node.op->index], .family = families_[node.op->index]};
        if (composition_.style.showsNames && !node.name.empty())
            result.lines.push_back({{}, fonts_.tail(TextStyle::Detail, shown(node.name), nameRoom)});
        if (composition_.style.showsAttributes)
            addAttributes(node, result.lines);
        std::vector<Card::Line> inputs;
        std::vector<Card::Line> waysIn;
        std::size_t inputCount = 0;
        for (std::uint32_t place = 0; place < box.rows.size(); ++place) {
            const Diagram::Row& row = box.rows[place];
            if (row.graph)
                waysIn.push_back(rowLine(node, row, place));
            else if ((composition_.style.showsWeights || !model_[row.value].isConstant) &&
                     ++inputCount <= mostRows)
                inputs.push_back(rowLine(node, row, place));
        }
        if (inputCount > mostRows)
            inputs.back() = {{}, QString("and %1 more").arg(inputCount - mostRows + 1)};
        result.lines.insert(result.lines.end(), inputs.begin(), inputs.end());
        result.lines.insert(result.lines.end(), waysIn.begin(), waysIn.end());
        return result;
    }

    void addAttributes(const Node& node, std::vector<Card::Line>& lines) const {
        std::size_t count = 0;
        for (const Attribute& attribute : node.attributes) {
            if (!std::holds_alternative<std::vector<GraphId>>(attribute.data) && ++count <= mostRows)
                lines.push_back(
                    {fonts_.head(TextStyle::Detail, shown(attribute.name), nameRoom),
                     fonts_.head(TextStyle::Detail, toQt(attributeText(model_, attribute)), nameRoom)});
        }
        if (count > mostRows)
            lines.back() = {{}, QString("and %1 more").arg(count - mostRows + 1)};
    }

    Card titleCard(const Group& group) const {
        Card result{.title = fonts_.tail(TextStyle::Title, shown(group.name), titleRoom)};
        if (group.twinCount > 1)
            result.tally = QString("×%1").arg(group.twinCount);
        return result;
    }

    Card groupCard(const Box& box) const {
        Card result = titleCard(outline_[box.group]);
        QString size = toQt(counted(box.operatorCount / box.runLength, "operator"));
        if (box.runLength > 1) {
            result.title += " … " + titleCard(outline_[box.lastGroup]).title;
            result.tally = QString("×%1").arg(box.runLength);
            size += " each";
        }
        result.lines.push_back({{}, size});
        return result;
    }

    Card valueCard(const Box& box) const {
        return {.title = fonts_.tail(TextStyle::Detail, shown(model_[box.value].name), detailRoom)};
    }

    double titleWidth(const Card& card) const {
        return fonts_.width(TextStyle::Title, card.title) +
               (card.tally.isEmpty() ? 0 : card::padding + fonts_.width(TextStyle::Detail, card.tally));
    }

    void measure(Card& card, const Box& box) const {
        if (box.value) {
            card.size = {rounded(fonts_.width(TextStyle::Detail, card.title) + 3 * card::padding),
                         card::headerHeight - 1};
            return;
        }
        const double indent = box.group ? card::toggleWidth - card::padding : 0;
        double width = titleWidth(card) + indent;
        for (const Card::Line& line : card.lines) {
            const double label =
                line.label.isEmpty() ? 0 : fonts_.width(TextStyle::Detail, line.label) + card::padding;
            // An elided name gets all its room, whatever is left of it.
            const bool isElidedName = line.row == noIndex && line.text.startsWith(u'…');
            width = std::max(
                width, isElidedName ? nameRoom : indent + label + fonts_.width(TextStyle::Detail, line.text));
        }
        const double body = card.lines.empty() ? 0
                                               : static_cast<double>(card.lines.size()) * card::lineHeight +
                                                     2 * card::bodyPadding;
        constexpr double narrowest = 56;
        card.size = {std::max(rounded(width + 2 * card::padding), narrowest), card::headerHeight + body};
    }

    /// One shape is written for all that leaves a box, so it has to be true of all.
    void describeOutputs() {
        const Diagram& diagram = composition_.diagram;
        std::vector<std::pair<std::uint32_t, ValueId>> entries;
        for (const Diagram::Edge& edge : diagram.edges)
            entries.emplace_back(diagram.links[edge.link].from, edge.value);
        const Adjacency<ValueId> leaving(diagram.boxes.size(), entries);
        for (std::size_t box = 0; box < diagram.boxes.size(); ++box) {
            if (leaving[box].empty())
                continue;
            Card& card = composition_.cards[box];
            const Value& first = model_[leaving[box].front()];
            const bool single = std::ranges::all_of(leaving[box], [&](ValueId id) { return id == first.id; });
            if (composition_.style.showsShapes)
                card.shape = shapeLabelOf(model_, leaving[box], fonts_, shapeRoom);
            const Box& source = diagram.boxes[box];
            card.stubText = source.group || (!single && source.node)
                                ? card.title
                                : (source.node && first.name.starts_with(model_[source.node].name) &&
                                           composition_.style.showsNames && !model_[source.node].name.empty()
                                       ? card.lines.front().text
                                       : fonts_.tail(TextStyle::Detail, shown(first.name), nameRoom));
        }
    }

    Sketch::Box sketchOf(const Box& box, const Card& card) const {
        const bool topDown = composition_.style.flow == Flow::TopDown;
        Extent size{card.size.width(), card.size.height()};
        (topDown ? size.height : size.width) += box.runLength > 1 ? card::stackDepth : 0;
        if (!card.shape.text.isEmpty() && topDown)
            size = {std::max(size.width, rounded(card.shape.width)),
                    size.height + card::stem + card::lineHeight};
        else if (!card.shape.text.isEmpty())
            size.width += card::stem + card.shape.width + card::padding;
        const bool onlyShapes = box.node && outline_.isShapeArithmetic[box.node.index];
        constexpr double weightAside = 0.001;
        return {.size = size,
                .inletRoom = topDown ? card.size.width() : card.size.height() + card::padding,
                .stubSize = {rounded(fonts_.width(TextStyle::Detail, card.stubText) + 2 * card::padding),
                             card::stubHeight},
                .frame = box.frame,
                .weight = onlyShapes ? weightAside : std::max(box.operatorCount, 1U)};
    }

    Composition& composition_;
    const Model& model_;
    const Outline& outline_;
    Typography fonts_;
    /// By operator index.
    std::vector<Family> families_;
    std::vector<QString> types_;
};

} // namespace

std::shared_ptr<const Composition> compose(RevisionPtr revision, View view, Style style,
                                           const ModelPtr& sized, NodeId urgent) {
    auto composition = std::make_shared<Composition>();
    composition->diagram = diagramOf(*revision->model, revision->outline, view);
    composition->model = sized ? sized : revision->model;
    composition->revision = std::move(revision);
    composition->view = std::move(view);
    composition->style = style;
    Composer(*composition).compose();
    if (urgent)
        composition->sketch.urgentBox = composition->diagram.boxOf[urgent.index];
    return composition;
}

} // namespace opscope
