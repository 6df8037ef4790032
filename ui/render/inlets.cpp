#include "ui/render/inlets.h"

#include "core/graph/display.h"
#include "core/graph/operator_classes.h"
#include "ui/render/scene.h"
#include "ui/render/strings.h"
#include "ui/render/typography.h"

#include <algorithm>

namespace opscope {
namespace {

/// Of the largest arrowhead.
constexpr double inletLength = 9;
constexpr double inletHalfWidth = 4.2;
constexpr double inletLabelHeight = 8;

/// An arrowhead with the node's inputs that it stands for.
struct Arrival {
    std::uint32_t wire = 0;
    std::vector<std::uint32_t> inputs;
};

std::vector<Arrival> arrivalsAt(const Scene& scene, std::uint32_t box, const Node& node) {
    std::vector<Arrival> arrivals;
    for (const Inlets::Inlet& inlet : scene.inlets()[box]) {
        const Diagram::Edge& edge = scene.diagram().edges[inlet.edge];
        if (edge.consumer != node.id || edge.slot >= node.ownInputCount)
            continue;
        if (arrivals.empty() || arrivals.back().wire != inlet.wire)
            arrivals.push_back({inlet.wire, {}});
        arrivals.back().inputs.push_back(edge.slot);
    }
    return arrivals;
}

QString textOfArrival(const Arrival& arrival, const Node& node, bool byName) {
    constexpr std::size_t mostNamed = 3;
    QString text;
    for (const std::uint32_t slot :
         std::span(arrival.inputs).first(std::min(arrival.inputs.size(), mostNamed)))
        text += (text.isEmpty() ? "" : ",") + (byName ? toQt(inputLabel(node, slot)) : QString::number(slot));
    return arrival.inputs.size() > mostNamed ? text + "…" : text;
}

/// `side` is -1 for the left or upper one, else 1.
QRectF besideArrowhead(const Scene& scene, const QPointF& tip, double width, double side, bool isOutermost) {
    const double gap = isOutermost ? 1.2 : 0;
    QRectF rect(0, 0, width, inletLabelHeight);
    if (scene.isTopDown())
        rect.moveCenter(
            tip + QPointF(side * (inletHalfWidth - 0.6 + gap + width / 2), -inletLabelHeight / 2 - 2.5));
    else
        rect.moveCenter(tip + QPointF(-3.5 - width / 2, side * (inletLabelHeight / 2 + 3 + gap)));
    return rect;
}

} // namespace

Inlets::Inlets(const Scene& scene) {
    const Diagram& diagram = scene.diagram();
    std::vector<std::pair<std::uint32_t, Inlet>> entries;
    for (std::uint32_t edge = 0; edge < diagram.edges.size(); ++edge) {
        const std::uint32_t link = diagram.edges[edge].link;
        const Rect& box = scene.geometry().boxes[diagram.links[link].to];
        const QRectF around = QRectF(box.x, box.y, box.width, box.height).adjusted(-2, -2, 2, 2);
        // A link that is drawn as two tags has an arrowhead at the first of them too.
        for (std::uint32_t wire : scene.geometry().linkWires[link]) {
            // Where many links merge, the arrowhead is on their trunk.
            while (!scene.geometry().wires[wire].hasArrow && scene.geometry().wires[wire].upstream != noIndex)
                wire = scene.geometry().wires[wire].upstream;
            if (scene.geometry().wires[wire].hasArrow && around.contains(tipOf(scene, wire)))
                entries.push_back({diagram.links[link].to, {wire, edge}});
        }
    }
    std::ranges::stable_sort(entries, {}, [&](const auto& entry) {
        const QPointF tip = tipOf(scene, entry.second.wire);
        return std::tuple(entry.first, scene.isTopDown() ? tip.x() : tip.y(), entry.second.wire);
    });
    inlets_ = {diagram.boxes.size(), entries};
}

QPointF tipOf(const Scene& scene, std::uint32_t wire) {
    return {scene.knots(wire).back().x, scene.knots(wire).back().y};
}

std::vector<Inlets::Label> inletLabelsOf(const Scene& scene, std::uint32_t box, const Typography& fonts) {
    const NodeId id = scene.diagram().boxes[box].node;
    const bool showsWeights = scene.composition().style.showsWeights;
    if (!id || scene.inlets()[box].size() < (showsWeights ? 2 : 1) || isCommutative(*scene.model()[id].op))
        return {};
    const Node& node = scene.model()[id];
    std::vector<Arrival> arrivals = arrivalsAt(scene, box, node);
    if (arrivals.empty() || (arrivals.size() == 1 && (showsWeights || arrivals.front().inputs.front() == 0)))
        return {};

    const QPointF first = tipOf(scene, arrivals.front().wire);
    const QPointF last = tipOf(scene, arrivals.back().wire);
    const double spacing = (last - first).manhattanLength() / std::max<double>(arrivals.size() - 1, 1);
    const auto fitsAt = [&](std::size_t place, bool byName) {
        constexpr double widest = 34;
        constexpr double widestBetweenRanks = 27;
        const double width = fonts.width(TextStyle::Badge, textOfArrival(arrivals[place], node, byName));
        const double room = spacing - inletHalfWidth - 1;
        const bool isOutermost = place == 0 || place + 1 == arrivals.size();
        if (scene.isTopDown())
            return width <= (isOutermost ? widest : room);
        return width <= widestBetweenRanks && (isOutermost || inletLabelHeight <= room);
    };
    bool byName = !scene.composition().style.isClean || !node.op->function;
    for (std::size_t place = 0; byName && place < arrivals.size(); ++place)
        byName = fitsAt(place, true);

    std::vector<Inlets::Label> labels;
    for (std::size_t place = 0; place < arrivals.size(); ++place) {
        const bool isOutermost = place == 0 || place + 1 == arrivals.size();
        if (!isOutermost && !fitsAt(place, byName))
            continue;
        const QString text = textOfArrival(arrivals[place], node, byName);
        labels.push_back(
            {besideArrowhead(scene, tipOf(scene, arrivals[place].wire), fonts.width(TextStyle::Badge, text),
                             2 * place + 1 <= arrivals.size() ? -1 : 1, isOutermost),
             text, arrivals[place].wire});
    }
    return labels;
}

QRectF inletAreaOf(const Scene& scene, std::uint32_t box, const Typography& fonts) {
    const QRectF arrowhead = scene.isTopDown()
                                 ? QRectF(-inletHalfWidth, -inletLength, 2 * inletHalfWidth, inletLength)
                                 : QRectF(-inletLength, -inletHalfWidth, inletLength, 2 * inletHalfWidth);
    QRectF area;
    for (const Inlets::Inlet& inlet : scene.inlets()[box])
        area |= arrowhead.translated(tipOf(scene, inlet.wire));
    for (const Inlets::Label& label : inletLabelsOf(scene, box, fonts))
        area |= label.rect;
    return area;
}

} // namespace opscope
