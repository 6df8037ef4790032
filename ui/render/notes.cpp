#include "ui/render/notes.h"

#include "ui/render/scene.h"
#include "ui/render/strings.h"
#include "ui/render/typography.h"

#include <QPainterPathStroker>

#include <algorithm>

namespace opscope {
namespace {

constexpr double noteLineHeight = 14;
constexpr QPointF notePadding(7, 4);

/// Null if the item is not in the picture.
QRectF targetOf(const Scene& scene, const Item& item) {
    const auto* group = std::get_if<GroupId>(&item);
    if (const std::uint32_t frame = group != nullptr ? scene.frameOf(*group) : noIndex; frame != noIndex)
        return scene.frameRect(frame);
    const auto* node = std::get_if<NodeId>(&item);
    const std::uint32_t box = scene.boxOf(item);
    if (box == noIndex || scene.cardRect(box).isNull() ||
        (node != nullptr && scene.composition().view.retouches->hidden.contains(*node)))
        return {};
    const auto* value = std::get_if<ValueId>(&item);
    const ShapeLabel& label = scene.composition().cards[box].shape;
    if (value == nullptr || scene.diagram().boxes[box].value || label.text.isEmpty() ||
        scene.diagram().boxes[box].node != scene.model()[*value].producer)
        return scene.cardRect(box);
    QRectF text(0, 0, label.width + card::padding, card::lineHeight);
    text.moveCenter(scene.shapeRect(box).center());
    return text;
}

QPointF nearestIn(const QRectF& rect, const QPointF& point) {
    return {std::clamp(point.x(), rect.left(), rect.right()),
            std::clamp(point.y(), rect.top(), rect.bottom())};
}

class NotePlacer {
public:
    explicit NotePlacer(const Scene& scene) : scene_(scene), bounds_(scene.bounds()) {}

    void add(Note note, const QRectF& target) {
        std::optional<std::pair<double, Note>> best;
        // Notes outside the picture can always go further out.
        double gap = 26;
        while (!best || gap < best->first) {
            for (const auto& [way, penalty] : waysOut()) {
                for (const double slide : {0.0, -0.6, 0.6, -1.3, 1.3}) {
                    placeAt(note, target, way, gap, slide);
                    const double least = note.pointer.length() + penalty + 12 * std::abs(slide);
                    if ((best && least >= best->first) || !isFree(note.rect))
                        continue;
                    if (const double cost = least + costOfObstacles(note, target);
                        !best || cost < best->first)
                        best = {cost, note};
                }
            }
            gap *= 1.35;
        }
        notes_.push_back(std::move(best->second));
    }

    std::vector<Note> take() { return std::move(notes_); }

private:
    /// Beside the flow, where no wire comes in, is better than before or after.
    std::array<std::pair<QPointF, double>, 4> waysOut() const {
        const QPointF across = scene_.isTopDown() ? QPointF(1, 0) : QPointF(0, -1);
        return {{{across, 0}, {-across, 6}, {across.transposed(), 40}, {-across.transposed(), 40}}};
    }

    static void placeAt(Note& note, const QRectF& target, QPointF way, double gap, double slide) {
        const QSizeF reach = (target.size() + note.rect.size()) / 2;
        note.rect.moveCenter(
            target.center() +
            QPointF(way.x() * (reach.width() + gap) + way.y() * slide * note.rect.width(),
                    way.y() * (reach.height() + gap) + way.x() * slide * note.rect.height()));
        note.rect.moveTopLeft(note.rect.topLeft().toPoint());
        const double inset = std::min({card::padding, target.width() / 2, target.height() / 2});
        const QPointF slack(way.x() == 0 ? inset : 0, way.y() == 0 ? inset : 0);
        const QPointF tip =
            nearestIn({target.topLeft() + slack, target.bottomRight() - slack}, note.rect.center());
        note.pointer = {nearestIn(note.rect, tip), tip};
    }

    bool isFree(const QRectF& rect) const {
        // Badges stand around a box.
        const QRectF room = rect.adjusted(-16, -12, 16, 12);
        const QRectF close = rect.adjusted(-5, -5, 5, 5);
        const auto crossesWire = [&](std::uint32_t wire) {
            QPainterPath path;
            scene_.addWire(path, wire, close);
            return QPainterPathStroker().createStroke(path).intersects(close);
        };
        const auto crossesFrame = [&](std::uint32_t frame) {
            return !scene_.frameRect(frame).adjusted(0, card::frameTitleHeight, 0, 0).contains(close);
        };
        return scene_.boxesIn(room).empty() && scene_.stubsIn(close).empty() &&
               std::ranges::none_of(notes_,
                                    [&](const Note& other) { return other.rect.intersects(close); }) &&
               std::ranges::none_of(scene_.framesIn(close), crossesFrame) &&
               std::ranges::none_of(scene_.wiresIn(close), crossesWire);
    }

    double costOfObstacles(const Note& note, const QRectF& target) const {
        constexpr double costOfBox = 200;
        constexpr double costOfGrowth = 0.15;
        QPainterPath line(note.pointer.p1());
        line.lineTo(note.pointer.p2());
        const QRectF all = bounds_ | note.rect;
        double cost = costOfGrowth * (all.width() + all.height() - bounds_.width() - bounds_.height());
        for (const std::uint32_t box : scene_.boxesIn(line.boundingRect())) {
            if (const QRectF& card = scene_.cardRect(box); !card.intersects(target) && line.intersects(card))
                cost += costOfBox;
        }
        for (const Note& other : notes_)
            cost += line.intersects(other.rect) ? costOfBox : 0;
        return cost;
    }

    const Scene& scene_;
    QRectF bounds_;
    std::vector<Note> notes_;
};

} // namespace

QRectF Note::lineRect(qsizetype line) const {
    return {rect.topLeft() + notePadding + QPointF(0, static_cast<double>(line) * noteLineHeight),
            QSizeF(rect.width() - 2 * notePadding.x(), noteLineHeight)};
}

std::vector<Note> placeNotes(const Scene& scene) {
    constexpr double widest = 170;
    constexpr qsizetype mostLines = 100;
    const RetouchesPtr& retouches = scene.composition().view.retouches;
    if (!retouches || retouches->notes.empty())
        return {};
    const Typography fonts;
    NotePlacer placer(scene);
    for (const auto& [item, text] : textsByItem(scene.outline(), retouches->notes)) {
        const QRectF target = targetOf(scene, item);
        if (target.isNull())
            continue;
        Note note{item, wrappedLines(toQt(text), fonts.font(TextStyle::Label), widest, mostLines)};
        double width = 0;
        for (const QString& line : note.lines)
            width = std::max(width, fonts.width(TextStyle::Label, line.trimmed()));
        note.rect.setSize({std::ceil(width) + 2 * notePadding.x(),
                           static_cast<double>(note.lines.size()) * noteLineHeight + 2 * notePadding.y()});
        placer.add(std::move(note), target);
    }
    return placer.take();
}

} // namespace opscope
