#include "ui/canvas/group_labels.h"

#include "ui/render/scene_painter.h"
#include "ui/render/strings.h"

#include <QPainter>

#include <algorithm>
#include <bit>

namespace opscope {
namespace {

using LabelKind = GroupLabel::Kind;

constexpr double labelHeight = 14;
constexpr double labelPadding = 3;
constexpr double pinnedHeight = 21;
constexpr double pinnedSignWidth = 18;
/// Between a group and its bracket, and between that and the label.
constexpr double bracketGap = 5;

TextStyle styleOf(LabelKind kind) {
    if (kind == LabelKind::Inside)
        return TextStyle::Detail;
    return kind == LabelKind::Beside ? TextStyle::Label : TextStyle::Title;
}

class LabelPlacer {
public:
    LabelPlacer(const Scene& scene, const GroupAreas& areas, const Camera& camera, const Typography& fonts)
        : scene_(scene),
          outline_(scene.outline()),
          areas_(areas),
          fonts_(fonts),
          toScreen_(camera.transform()),
          toScene_(toScreen_.inverted()),
          screen_(toScreen_.mapRect(camera.visibleArea())) {}

    std::vector<GroupLabel> pinTitles() {
        for (const std::uint32_t frame : scene_.framesIn(toScene_.mapRect(screen_))) {
            const QRectF title = toScreen_.mapRect(
                QRectF(scene_.frameRect(frame).topLeft(), scene_.composition().frameCards[frame].size));
            // The first few pixels of a title are empty.
            const QRectF written = title.marginsRemoved(QMarginsF(4, 6, 4, 6) * toScreen_.m11());
            if (written.top() < screen_.top() || written.left() < screen_.left() ||
                labelAt(written) != nullptr)
                addTitle(labelOf(scene_.diagram().frames[frame].group, LabelKind::Pinned));
        }
        return std::move(labels_);
    }

    std::vector<GroupLabel> nameFromAfar() {
        for (const Group& root : outline_.groups) {
            if (root.parent)
                break;
            if (isInView(root.id))
                nameChildren(root, flowRectOf(root.id));
        }
        return std::move(labels_);
    }

private:
    /// Below, "flow" rectangles have x across the flow and y along it. Turning twice undoes it.
    QRectF turned(const QRectF& rect) const {
        return scene_.isTopDown() ? rect : QRectF(rect.topLeft().transposed(), rect.size().transposed());
    }
    QRectF screenRectOf(GroupId group) const { return toScreen_.mapRect(areas_[group].rect); }
    QRectF flowRectOf(GroupId group) const { return turned(screenRectOf(group)); }
    bool isInView(GroupId group) const { return screenRectOf(group).intersects(screen_); }

    const GroupLabel* labelAt(const QRectF& rect) const {
        const auto found = std::ranges::find_if(
            labels_, [&](const GroupLabel& label) { return label.rect.intersects(rect); });
        return found == labels_.end() ? nullptr : &*found;
    }

    std::vector<QRectF> cardsAt(const QRectF& rect) const {
        std::vector<QRectF> cards;
        for (const std::uint32_t box : scene_.boxesIn(toScene_.mapRect(rect))) {
            if (const QRectF card = toScreen_.mapRect(scene_.cardRect(box)); card.intersects(rect))
                cards.push_back(card);
        }
        return cards;
    }

    GroupLabel labelOf(GroupId group, LabelKind kind) const {
        constexpr double widest = 170;
        const GroupAreas::Area& area = areas_[group];
        GroupLabel label{.kind = kind, .group = group};
        if (area.box != noIndex)
            label.hit = {Hit::Part::Box, area.box, group};
        else if (area.frame != noIndex)
            label.hit = {Hit::Part::FrameTitle, area.frame, group};
        const auto titleOn = [](const Card& card) { return (card.title + "  " + card.tally).trimmed(); };
        if (area.box != noIndex)
            label.text = titleOn(scene_.composition().cards[area.box]);
        else if (area.frame != noIndex)
            label.text = titleOn(scene_.composition().frameCards[area.frame]);
        else
            label.text = fonts_.tail(styleOf(kind), shown(outline_[group].name), widest);
        const double width = std::ceil(fonts_.width(styleOf(kind), label.text)) + 2 * labelPadding;
        label.rect.setSize(kind == LabelKind::Pinned ? QSizeF(width + pinnedSignWidth + 2, pinnedHeight)
                                                     : QSizeF(width, labelHeight));
        return label;
    }

    /// Titles that want the same corner stand in a row, the outermost first.
    bool addTitle(GroupLabel label) {
        constexpr double inset = 3;
        const QRectF room = (screenRectOf(label.group) & screen_).adjusted(inset, inset, -inset, 0);
        label.rect.moveTopLeft(room.topLeft());
        label.rect.moveRight(std::min(label.rect.right(), screen_.right()));
        while (const GroupLabel* other = labelAt(label.rect)) {
            label.rect.moveLeft(other->rect.right() + inset);
            if (label.rect.right() > room.right())
                label.rect.moveTopLeft({room.left(), other->rect.bottom() + inset});
        }
        if (label.rect.bottom() > room.bottom() ||
            (label.kind == LabelKind::Title && (!room.contains(label.rect) || !cardsAt(label.rect).empty())))
            return false;
        labels_.push_back(std::move(label));
        return true;
    }

    bool addInside(GroupId group) {
        GroupLabel label = labelOf(group, LabelKind::Inside);
        const QRectF box = screenRectOf(group);
        label.rect.setSize({label.rect.width() - labelPadding, ScenePainter::lowestPlate});
        label.rect.moveCenter(box.center());
        if (!box.contains(label.rect) || labelAt(label.rect) != nullptr)
            return false;
        labels_.push_back(std::move(label));
        return true;
    }

    /// Puts the label next to `edge`, on the side that `side` has the sign of, or as much further out as
    /// boxes are in the way.
    bool addBeside(GroupLabel label, double edge, double side, double clearance) {
        constexpr double farthestSlide = 40;
        const QRectF group = flowRectOf(label.group);
        const QRectF seen = group & turned(screen_);
        QRectF place = turned(label.rect);
        const auto moveTo = [&](double from) {
            place.moveCenter({from + side * (2 * bracketGap + place.width() / 2), seen.center().y()});
            return turned(screen_).contains(place) &&
                   labelAt(turned(place.adjusted(0, -clearance, 0, clearance))) == nullptr;
        };
        if (!moveTo(edge))
            return false;
        const double start = edge;
        std::vector<QRectF> cards = cardsAt(turned(place.united(place.translated(side * farthestSlide, 0))));
        std::ranges::sort(cards, {}, [&](const QRectF& card) { return side * turned(card).center().x(); });
        for (const QRectF& card : cards) {
            if (!turned(card).intersects(place))
                continue;
            edge = side > 0 ? turned(card).right() : turned(card).left();
            if (std::abs(edge - start) > farthestSlide || !moveTo(edge))
                return false;
        }
        const double across = edge + side * bracketGap;
        const QRectF span = turned({QPointF(across, std::max(group.top(), seen.top() - 2)),
                                    QPointF(across, std::min(group.bottom(), seen.bottom() + 2))});
        label.rect = turned(place);
        label.bracket = {span.topLeft(), span.bottomRight()};
        labels_.push_back(std::move(label));
        return true;
    }

    /// The last resort, for a group that has others on both sides.
    void addOnTop(GroupLabel label) {
        const QRectF seen = screenRectOf(label.group) & screen_;
        // The breadcrumb names one that fills the view.
        if (2 * seen.width() * seen.height() > screen_.width() * screen_.height())
            return;
        label.rect.moveCenter(seen.center());
        if (screen_.contains(label.rect) && labelAt(label.rect.adjusted(-2, -2, 2, 2)) == nullptr)
            labels_.push_back(std::move(label));
    }

    /// Whether a label can stand by it and leave room for those of its neighbours.
    bool hasRoom(GroupId group) const {
        constexpr double roomForText = 56;
        const QRectF rect = screenRectOf(group);
        const double height = areas_[group].box != noIndex ? labelHeight / 2 : 2 * labelHeight;
        return rect.width() >= roomForText * (scene_.isTopDown() ? 2 : 1) ||
               rect.height() >= height * (scene_.isTopDown() ? 1 : 2);
    }

    bool isLong(GroupId group) const { return flowRectOf(group).height() > turned(screen_).height() / 2; }

    /// Whether its children are named, and not just the group.
    bool isDivided(const Group& group) const {
        std::uint32_t inChildren = 0;
        std::uint32_t withRoom = 0;
        GroupId last;
        for (const GroupId child : group.children) {
            if (areas_[child].rect.isNull())
                continue;
            inChildren += outline_[last = child].operatorCount;
            withRoom += hasRoom(child) ? outline_[child].operatorCount : 0;
        }
        if (!last)
            return false;
        // An only child that is flat would just be a second name.
        if (inChildren == outline_[last].operatorCount && areas_[last].box == noIndex &&
            !isDivided(outline_[last]))
            return isLong(group.id);
        // Of a long run of layers, every few are named.
        return 2 * withRoom >= inChildren || isLong(group.id);
    }

    /// `column` is what labels line up beside. The first child goes first, then every 16th, every 8th and so
    /// on, so that the same ones are named however the picture is panned.
    void nameChildren(const Group& parent, const QRectF& column) {
        std::vector<std::pair<int, GroupId>> children;
        for (std::uint32_t place = 0; place < parent.children.size(); ++place) {
            if (const GroupId child = parent.children[place]; isInView(child))
                children.emplace_back(hasRoom(child) ? -64 : -std::countr_zero(place), child);
        }
        std::ranges::sort(children);
        // Going deeper into some would take the room that their siblings need.
        const auto crowded = std::ranges::count_if(
            parent.children, [&](GroupId child) { return !areas_[child].rect.isNull() && !hasRoom(child); });
        const bool mayGoDeeper = !parent.parent || 3 * crowded <= std::ssize(parent.children);
        // Far more than a screen has room for.
        constexpr std::size_t mostTried = 400;
        for (const auto& [rank, child] : children) {
            if (++tried_ <= mostTried)
                name(outline_[child], column, mayGoDeeper || isLong(child));
        }
    }

    void name(const Group& group, const QRectF& outerColumn, bool mayGoDeeper) {
        constexpr double farthestColumn = 48;
        const GroupAreas::Area& area = areas_[group.id];
        // Drawn flat, these are strewn among each other.
        if (group.isNestedRepeat() && area.box == noIndex && area.frame == noIndex) {
            nameChildren(group, outerColumn);
            return;
        }
        QRectF column = flowRectOf(group.id);
        const QRectF own = column;
        for (const QRectF& outer : {flowRectOf(group.parent), outerColumn}) {
            if (own.left() - outer.left() < farthestColumn)
                column.setLeft(outer.left());
            if (outer.right() - own.right() < farthestColumn)
                column.setRight(outer.right());
        }

        const bool isTitled = area.frame != noIndex && addTitle(labelOf(group.id, LabelKind::Title));
        if (mayGoDeeper && area.box == noIndex && isDivided(group)) {
            const std::size_t firstInner = labels_.size();
            nameChildren(group, column);
            if (!isTitled && (area.frame != noIndex || !outline_.wrapsGraph(group.id)))
                nameOuter(group.id, column.left(), firstInner);
            return;
        }
        if (isTitled || (area.box != noIndex && addInside(group.id)))
            return;
        const GroupLabel label = labelOf(group.id, LabelKind::Beside);
        const bool isCrowded = !hasRoom(group.id);
        if (addBeside(label, column.right(), 1, isCrowded && area.box == noIndex ? 2 : 0))
            return;
        if ((!isCrowded || area.box != noIndex) && !addBeside(label, column.left(), -1, 0) && !isCrowded)
            addOnTop(label);
    }

    /// On the other side than its children, and beyond the labels of those within it.
    void nameOuter(GroupId group, double edge, std::size_t firstInner) {
        for (const GroupLabel& inner : std::span(labels_).subspan(firstInner))
            edge = std::min(edge, turned(inner.rect).left());
        if (GroupLabel label = labelOf(group, LabelKind::Outer);
            !addBeside(label, edge, -1, 0) && labels_.size() == firstInner)
            addOnTop(std::move(label));
    }

    const Scene& scene_;
    const Outline& outline_;
    const GroupAreas& areas_;
    const Typography& fonts_;
    QTransform toScreen_;
    QTransform toScene_;
    QRectF screen_;
    std::vector<GroupLabel> labels_;
    std::size_t tried_ = 0;
};

/// Its ends turn away from the label, towards the group.
void paintBracket(QPainter& painter, const GroupLabel& label, const QColor& color) {
    constexpr int tick = 3;
    const QLine line = label.bracket.toLine();
    const bool isUpright = label.bracket.dx() == 0;
    const QPointF toGroup = label.bracket.center() - label.rect.center();
    const QPoint along = isUpright ? QPoint(0, 1) : QPoint(1, 0);
    const QPoint inward = along.transposed() * ((isUpright ? toGroup.x() : toGroup.y()) > 0 ? tick : -tick);
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(color);
    // A box shows its own extent, so a dash that points at it is enough.
    if (label.hit.part == Hit::Part::Box) {
        painter.drawLine(line.center() + inward, line.center() - inward);
        return;
    }
    const QPoint inset = line.dx() + line.dy() > 2 * tick ? along : QPoint();
    const QPoint first = line.p1() + inset;
    const QPoint last = line.p2() - inset * 2;
    painter.drawPolyline(QPolygon({first + inward, first, last, last + inward}));
}

} // namespace

std::vector<GroupLabel> placeGroupLabels(const Scene& scene, const GroupAreas& areas, const Camera& camera,
                                         const Typography& fonts) {
    LabelPlacer placer(scene, areas, camera, fonts);
    return camera.zoom() >= ScenePainter::detailZoom ? placer.pinTitles() : placer.nameFromAfar();
}

void paintGroupLabels(QPainter& painter, std::span<const GroupLabel> labels, const Overlay& overlay,
                      const Theme& theme, const Typography& fonts) {
    for (const GroupLabel& label : labels) {
        if (!label.bracket.isNull())
            paintBracket(painter, label, theme.groupBorder);
    }
    QColor veil = theme.canvas;
    veil.setAlpha(215);
    for (const GroupLabel& label : labels) {
        const QRectF rect(label.rect.topLeft().toPoint(), label.rect.size());
        const QColor shade =
            label.kind == LabelKind::Inside ? overlay.shade(label.hit.index, theme) : QColor();
        double left = rect.left() + labelPadding / (label.kind == LabelKind::Inside ? 2 : 1);
        if (label.kind == LabelKind::Pinned) {
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(theme.groupBorder);
            painter.setBrush(theme.groupFill);
            painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), card::radius, card::radius);
            painter.fillRect(QRectF(rect.left() + 7, rect.center().y() - 0.5, 8, 1), theme.mutedText);
            left += pinnedSignWidth - 1;
        } else if (label.kind == LabelKind::Beside || label.kind == LabelKind::Outer) {
            painter.fillRect(rect, veil);
        } else if (label.kind == LabelKind::Title) {
            painter.fillRect(rect, mixed(theme.groupFill, theme.canvas, 0.5));
        }
        constexpr double belowMiddle = 3.7;
        painter.setFont(fonts.font(styleOf(label.kind)));
        painter.setPen(shade.isValid() ? textColorOn(shade)
                                       : (label.kind == LabelKind::Outer ? theme.mutedText : theme.text));
        painter.drawText(QPointF(left, std::round(label.rect.center().y() + belowMiddle)), label.text);
    }
}

std::optional<Hit> hitOnLabels(std::span<const GroupLabel> labels, const QPointF& onScreen) {
    for (const GroupLabel& label : labels) {
        if (label.hit.part == Hit::Part::Nothing || !label.rect.contains(onScreen))
            continue;
        Hit hit = label.hit;
        hit.isToggle = label.kind == LabelKind::Pinned && onScreen.x() < label.rect.left() + pinnedSignWidth;
        return hit;
    }
    return std::nullopt;
}

} // namespace opscope
