#include "ui/render/fans.h"

#include "ui/render/scene.h"

#include <algorithm>
#include <map>

namespace opscope {
namespace {

/// With x across the flow and y along it. Doing this twice undoes it.
QPointF alongFlow(const QPointF& point, bool isTopDown) {
    return isTopDown ? point : point.transposed();
}

struct Bend {
    std::uint32_t wire = 0;
    QPointF from;
    QPointF to;
    /// The box that it ends at, if any.
    std::uint32_t box = noIndex;
    bool isInFan = false;
};

std::vector<Bend> bendsOf(const Scene& scene) {
    std::vector<std::uint32_t> boxOfWire(scene.geometry().wires.size(), noIndex);
    for (std::uint32_t box = 0; box < scene.diagram().boxes.size(); ++box) {
        for (const Inlets::Inlet& inlet : scene.inlets()[box])
            boxOfWire[inlet.wire] = box;
    }
    std::vector<Bend> bends;
    for (std::uint32_t wire = 0; wire < boxOfWire.size(); ++wire) {
        const std::span<const Point> knots = scene.knots(wire);
        for (std::size_t place = 1; place < knots.size(); ++place) {
            const QPointF from = alongFlow({knots[place - 1].x, knots[place - 1].y}, scene.isTopDown());
            const QPointF to = alongFlow({knots[place].x, knots[place].y}, scene.isTopDown());
            if (from.x() != to.x() && from.y() < to.y())
                bends.push_back({wire, from, to, place + 1 == knots.size() ? boxOfWire[wire] : noIndex});
        }
    }
    return bends;
}

bool areFan(std::span<const Bend> bends) {
    constexpr int fewest = 12;
    constexpr double flattest = 2;
    return std::ranges::count_if(bends, [](const Bend& bend) {
               return std::abs(bend.to.x() - bend.from.x()) > flattest * (bend.to.y() - bend.from.y());
           }) >= fewest;
}

} // namespace

Fans::Fans(const Scene& scene) : isTopDown_(scene.isTopDown()) {
    std::vector<Bend> bends = bendsOf(scene);
    // By the gap between two ranks: the wires of each fan in it.
    std::map<std::pair<double, double>, std::vector<std::vector<std::uint32_t>>> gaps;
    const auto gather = [&](const auto& hubOf) {
        const auto keyOf = [&](const Bend& bend) {
            return std::tuple(hubOf(bend), bend.from.y(), bend.to.y());
        };
        std::ranges::stable_sort(bends, {}, keyOf);
        for (auto first = bends.begin(); first != bends.end();) {
            const auto end = std::find_if(first, bends.end(),
                                          [&](const Bend& bend) { return keyOf(bend) != keyOf(*first); });
            if (const std::span fan(std::exchange(first, end), end); areFan(fan)) {
                if (qEnvironmentVariableIsSet("FANS")) fprintf(stderr, "fan %zu\n", fan.size());
                auto& wires = gaps[{fan.front().from.y(), fan.front().to.y()}].emplace_back();
                for (Bend& bend : fan) {
                    wires.push_back(bend.wire);
                    bend.isInFan = true;
                }
            }
        }
    };
    gather([](const Bend& bend) { return bend.from.x(); });
    std::erase_if(bends, [](const Bend& bend) { return bend.isInFan || bend.box == noIndex; });
    gather([](const Bend& bend) { return bend.box; });

    std::vector<std::pair<std::uint32_t, double>> entries;
    for (const auto& [gap, fans] : gaps) {
        const double spacing = (gap.second - gap.first) / static_cast<double>(fans.size() + 1);
        double lane = gap.first;
        for (const std::vector<std::uint32_t>& wires : fans) {
            lane += spacing;
            for (const std::uint32_t wire : wires)
                entries.emplace_back(wire, lane);
        }
    }
    lanes_ = {scene.geometry().wires.size(), entries};
}

void Fans::addCombed(QPainterPath& path, std::uint32_t wire, const QPainterPath& curves) const {
    const auto turned = [&](const QPointF& point) { return alongFlow(point, isTopDown_); };
    const auto comb = [&](const QPointF& from, const QPointF& to, double lane) {
        constexpr double roundest = 28;
        const double radius =
            std::min({roundest, std::abs(to.x() - from.x()) / 2, lane - from.y(), to.y() - lane});
        const double sideways = std::copysign(radius, to.x() - from.x());
        path.lineTo(turned({from.x(), lane - radius}));
        path.quadTo(turned({from.x(), lane}), turned({from.x() + sideways, lane}));
        path.lineTo(turned({to.x() - sideways, lane}));
        path.quadTo(turned({to.x(), lane}), turned({to.x(), lane + radius}));
        path.lineTo(turned(to));
    };
    for (int place = 0; place < curves.elementCount(); ++place) {
        const QPainterPath::Element element = curves.elementAt(place);
        if (element.isMoveTo()) {
            path.moveTo(element);
        } else if (element.isLineTo()) {
            path.lineTo(element);
        } else if (element.isCurveTo()) {
            const QPointF from = turned(path.currentPosition());
            const QPointF to = turned(curves.elementAt(place + 2));
            const std::span<const double> lanes = lanes_[wire];
            const auto lane =
                std::ranges::find_if(lanes, [&](double y) { return from.y() < y && y < to.y(); });
            if (lane != lanes.end())
                comb(from, to, *lane);
            else
                path.cubicTo(element, curves.elementAt(place + 1), curves.elementAt(place + 2));
        }
    }
}

} // namespace opscope
