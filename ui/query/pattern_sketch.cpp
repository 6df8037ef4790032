#include "ui/query/pattern_sketch.h"

#include "ui/render/strings.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

#include <map>
#include <numeric>

namespace opscope {
namespace {

/// More could not be read at this size.
constexpr std::size_t mostBoxes = 60;
/// It gets the greater height only if it could not be read at the usual one.
constexpr double usualHeight = 170;
constexpr double greatestHeight = 272;
constexpr double readableScale = 0.75;
constexpr double boxHeight = 18;
constexpr double padding = 6;

class TreeDrawer {
public:
    explicit TreeDrawer(std::vector<std::string> labels) : labels_(std::move(labels)) {}

    std::size_t add(const Pattern& piece, PiecePath path) {
        const bool isBareLabel = piece.kind == Pattern::Kind::Any && !piece.label.empty();
        if (const auto known = boxOfLabel_.find(piece.label); isBareLabel && known != boxOfLabel_.end())
            return known->second;
        const std::size_t place = drawing.boxes.size();
        if (!piece.label.empty())
            boxOfLabel_.emplace(piece.label, place);
        drawing.boxes.push_back({.text = isBareLabel ? "" : pieceText(piece),
                                 .isOperator = piece.kind == Pattern::Kind::Operator,
                                 .label = piece.label.empty() ? "" : "$" + piece.label,
                                 .ink = paletteInk(static_cast<std::size_t>(
                                     std::ranges::find(labels_, piece.label) - labels_.begin())),
                                 .piece = path});
        path.push_back(0);
        for (; path.back() < piece.operands.size() && drawing.boxes.size() <= mostBoxes; ++path.back()) {
            const std::size_t operand = add(piece.operands[path.back()], path);
            drawing.edges.emplace_back(operand, place);
        }
        return place;
    }

    Drawing drawing;

private:
    std::vector<std::string> labels_;
    std::map<std::string, std::size_t> boxOfLabel_;
};

QString titleOf(const Drawing::Box& box) {
    constexpr qsizetype longest = 20;
    QStringList types;
    for (const std::string& type : box.types)
        types << shown(type);
    const QString title = types.isEmpty() ? shown(box.text) : types.join(", ");
    return title.size() > longest ? title.left(longest - 1) + "…" : title;
}

/// The longest way to a sink. A cycle only stops growing.
std::vector<std::size_t> ranksOf(const Drawing& drawing) {
    std::vector<std::size_t> ranks(drawing.boxes.size());
    for (std::size_t round = 0; round < ranks.size(); ++round) {
        for (const auto& [from, to] : drawing.edges) {
            if (from != to && ranks[to] + 1 < ranks.size())
                ranks[from] = std::max(ranks[from], ranks[to] + 1);
        }
    }
    return ranks;
}

/// Each box's middle across the flow: rank by rank from the sinks, as near its consumers as there is room.
std::vector<double> lanesOf(const Drawing& drawing, const std::vector<std::size_t>& ranks,
                            const std::vector<double>& breadths) {
    std::vector<double> lanes(ranks.size());
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        std::vector<std::pair<double, std::size_t>> wishes;
        for (std::size_t box = 0; box < ranks.size(); ++box) {
            if (ranks[box] != rank)
                continue;
            double sum = 0;
            double count = 0;
            for (const auto& [from, to] : drawing.edges) {
                if (from == box && ranks[to] < rank) {
                    sum += lanes[to];
                    ++count;
                }
            }
            wishes.emplace_back(sum / std::max(count, 1.0), box);
        }
        std::ranges::sort(wishes);
        double edge = -std::numeric_limits<double>::infinity();
        double drift = 0;
        for (const auto& [wish, box] : wishes) {
            lanes[box] = std::max(wish, edge + breadths[box] / 2);
            edge = lanes[box] + breadths[box] / 2 + padding + 2;
            drift += (lanes[box] - wish) / static_cast<double>(wishes.size());
        }
        for (const auto& wish : wishes)
            lanes[wish.second] -= drift;
    }
    return lanes;
}

std::vector<QRectF> placed(const Drawing& drawing, const std::vector<double>& widths, bool topDown) {
    const std::vector<std::size_t> ranks = ranksOf(drawing);
    const std::vector<double> heights(widths.size(), boxHeight);
    const std::vector<double> lanes = lanesOf(drawing, ranks, topDown ? widths : heights);
    std::vector<double> depths(ranks.size());
    for (std::size_t box = 0; box < ranks.size(); ++box)
        depths[ranks[box]] = std::max(depths[ranks[box]], (topDown ? boxHeight : widths[box]) + 2 * padding);
    std::vector<double> ends(depths.size());
    std::partial_sum(depths.begin(), depths.end(), ends.begin());
    std::vector<QRectF> rects;
    for (std::size_t box = 0; box < ranks.size(); ++box) {
        const QPointF middle(lanes[box], depths[ranks[box]] / 2 - ends[ranks[box]]);
        rects.emplace_back(0, 0, widths[box], boxHeight).moveCenter(topDown ? middle : middle.transposed());
    }
    return rects;
}

QRectF boundsOf(const std::vector<QRectF>& rects) {
    return std::accumulate(rects.begin(), rects.end(), QRectF(), std::bit_or<>()).adjusted(-10, -10, 10, 10);
}

} // namespace

Drawing drawingOf(Query& query, std::size_t tree) {
    TreeDrawer drawer(labelsOf(query));
    drawer.add(*treesOf(query)[tree], {tree});
    return std::move(drawer.drawing);
}

PatternSketch::PatternSketch(const ViewSession& view) : view_(view) {
    setObjectName("patternSketch");
    setAccessibleName("Drawing of the pattern");
    connect(&view, &ViewSession::themeChanged, this, [this] { update(); });
}

void PatternSketch::setDrawing(Drawing drawing, PiecePath marked) {
    drawing_ = drawing.boxes.size() <= mostBoxes ? std::move(drawing) : Drawing();
    marked_ = std::move(marked);
    setHidden(drawing_.boxes.empty());
    arrange();
}

// It flows whichever way lets it be larger.
void PatternSketch::arrange() {
    std::vector<double> widths;
    for (const Drawing::Box& box : drawing_.boxes) {
        const QString title = titleOf(box);
        widths.push_back(
            (title.isEmpty() ? 0 : fonts_.width(TextStyle::Detail, title) + 2 * padding) +
            (box.label.empty() ? 0 : fonts_.width(TextStyle::Detail, shown(box.label)) + 2 * padding));
    }
    scale_ = 0;
    for (const bool topDown : {false, true}) {
        std::vector<QRectF> rects = placed(drawing_, widths, topDown);
        const QRectF bounds = boundsOf(rects);
        const double byHeight =
            std::clamp(readableScale, usualHeight / bounds.height(), greatestHeight / bounds.height());
        const double scale = std::min({1.1, width() / bounds.width(), byHeight});
        if (scale > scale_ || !topDown) {
            scale_ = scale;
            rects_ = std::move(rects);
            bounds_ = bounds;
            isTopDown_ = topDown;
        }
    }
    // Steps in the height keep the form beneath from moving with each edit.
    constexpr int step = 34;
    setFixedHeight(std::max(2, static_cast<int>(std::ceil(bounds_.height() * scale_ / step - 0.01))) * step);
    update();
}

void PatternSketch::resizeEvent(QResizeEvent* event) {
    if (event->size().width() != event->oldSize().width())
        arrange();
}

QTransform PatternSketch::toScreen() const {
    return QTransform::fromTranslate(width() / 2.0, height() / 2.0)
        .scale(scale_, scale_)
        .translate(-bounds_.center().x(), -bounds_.center().y());
}

void PatternSketch::mousePressEvent(QMouseEvent* event) {
    const QPointF point = toScreen().inverted().map(event->position());
    const auto hit = std::ranges::find_if(rects_, [&](const QRectF& rect) { return rect.contains(point); });
    if (hit != rects_.end())
        emit pieceClicked(PiecePath(drawing_.boxes[static_cast<std::size_t>(hit - rects_.begin())].piece));
}

void PatternSketch::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(view_.theme().border);
    painter.setBrush(view_.theme().canvas);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
    painter.setTransform(toScreen(), true);
    painter.setFont(fonts_.font(TextStyle::Detail));
    for (const auto& [from, to] : drawing_.edges)
        paintEdge(painter, from, to);
    for (std::size_t place = 0; place < rects_.size(); ++place)
        paintBox(painter, place);
}

void PatternSketch::paintEdge(QPainter& painter, std::size_t from, std::size_t to) const {
    const QPointF along = isTopDown_ ? QPointF(0, 1) : QPointF(1, 0);
    const QPointF across = along.transposed();
    const auto side = [&](const QRectF& rect, double sign) {
        return rect.center() + along * sign * (isTopDown_ ? rect.height() : rect.width()) / 2;
    };
    const QPointF start = side(rects_[from], 1);
    const QPointF end = side(rects_[to], -1);
    const QPointF reach = along * std::clamp(QPointF::dotProduct(end - start, along) / 2, padding, 30.0);
    const auto curve = [&](double bow) {
        QPainterPath path(start);
        path.cubicTo(start + reach + across * bow, end - reach + across * bow, end);
        return path;
    };
    const auto crossings = [&](double bow) {
        const QPainterPath line = QPainterPathStroker(QPen(Qt::black, 3)).createStroke(curve(bow));
        return std::ranges::count_if(rects_, [&](const QRectF& rect) {
            return &rect != &rects_[from] && &rect != &rects_[to] && line.intersects(rect);
        });
    };
    painter.strokePath(curve(std::ranges::min({0.0, 22.0, -22.0, 34.0, -34.0, 44.0, -44.0}, {}, crossings)),
                       QPen(view_.theme().wire, 1));
    painter.setPen(Qt::NoPen);
    painter.setBrush(view_.theme().wire);
    painter.drawPolygon(QPolygonF({end, end - along * 4 + across * 2.5, end - along * 4 - across * 2.5}));
}

void PatternSketch::paintBox(QPainter& painter, std::size_t place) const {
    const Theme& theme = view_.theme();
    const Drawing::Box& box = drawing_.boxes[place];
    const QString title = titleOf(box);
    const QRectF whole = rects_[place];
    QPainterPath outline;
    const double radius = box.isOperator ? 4 : boxHeight / 2;
    outline.addRoundedRect(whole, radius, radius);
    const auto paintPart = [&](const QRectF& part, const QString& text, QColor fill, QColor ink) {
        painter.setClipRect(part);
        painter.fillPath(outline, fill);
        painter.setPen(ink);
        painter.drawText(part, Qt::AlignCenter, text);
        painter.setClipping(false);
    };
    QRectF rest = whole;
    if (!box.label.empty()) {
        rest.setLeft(whole.left() + fonts_.width(TextStyle::Detail, shown(box.label)) + 2 * padding);
        paintPart({whole.topLeft(), rest.bottomLeft()}, shown(box.label), theme.colorOf(box.ink),
                  theme.badgeText);
    }
    QString firstType = title.section(',', 0, 0);
    const Family family =
        familyOf({.type = firstType.remove('{').remove('?').remove('*').toStdString(), .schemaVersion = 1});
    if (!title.isEmpty())
        paintPart(rest, title, box.isOperator ? theme.colorOf(family) : theme.pill,
                  box.isOperator ? QColor(Qt::white) : theme.text);
    if (!marked_.empty() && box.piece == marked_) {
        painter.setPen(QPen(theme.accent, 1.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(whole.adjusted(-2, -2, 2, 2), radius + 2, radius + 2);
    }
}

} // namespace opscope
