#include "ui/render/scene_painter.h"

#include <QPainter>

namespace opscope {
namespace {

QRectF headerOf(const QRectF& card) {
    return {card.left(), card.top(), card.width(), card::headerHeight};
}

void drawToggle(QPainter& painter, const QRectF& line, bool isOpen, const QPen& pen) {
    constexpr double arm = 4;
    const QPointF sign(line.left() + card::toggleWidth / 2 + 1, line.center().y());
    painter.setPen(pen);
    painter.drawLine(sign - QPointF(arm, 0), sign + QPointF(arm, 0));
    if (!isOpen)
        painter.drawLine(sign - QPointF(0, arm), sign + QPointF(0, arm));
}

} // namespace

void ScenePainter::paintGroupTitle(const QRectF& rect, const Card& card, bool isOpen, Emphasis emphasis,
                                   const QColor& ink) {
    const auto inked = [&](const QColor& own) { return faded(ink.isValid() ? ink : own, emphasis); };
    const QRectF line = headerOf(rect).adjusted(titleIndent(), 3, 0, 1);
    if (zoom_)
        drawToggle(painter_, line.translated(-card::toggleWidth, 0), isOpen,
                   pen(inked(theme_.mutedText), 1.5));
    addText(TextStyle::Title, inked(theme_.text), line, Qt::AlignLeft, card.title);
    const double afterTitle = fonts_.width(TextStyle::Title, card.title) + card::padding;
    addText(TextStyle::Detail, inked(theme_.accent), line.translated(afterTitle, 0.7), Qt::AlignLeft,
            card.tally);
}

void ScenePainter::paintOperator(std::uint32_t box, const Overlay& overlay) {
    const Card& card = scene_.composition().cards[box];
    const QRectF& rect = scene_.cardRect(box);
    const Emphasis emphasis = overlay.box(box).emphasis;
    const QColor shade = overlay.shade(box, theme_);
    const QColor color = shade.isValid() ? shade : faded(theme_.colorOf(card.family), emphasis);
    const QColor white = theme_.isDark ? faded(Qt::white, emphasis) : Qt::white;
    const QColor body = faded(theme_.card, emphasis);
    const QRectF header = headerOf(rect);
    const QColor titleInk = shade.isValid() ? textColorOn(shade) : white;
    addText(TextStyle::Title, titleInk,
            header.adjusted(card.isBlock ? titleIndent() : card::padding, 0, -card::padding, 0),
            card.lines.empty() && !(card.isBlock && zoom_) ? Qt::AlignHCenter : Qt::AlignLeft, card.title);
    if (!showsDetails_) {
        painter_.setRenderHint(QPainter::Antialiasing, false);
        painter_.fillRect(rect, mixed(color, body, 0.18));
        painter_.fillRect(header, color);
        painter_.setRenderHint(QPainter::Antialiasing);
        return;
    }
    roundRect(rect, card::radius, color);
    if (card.isBlock && zoom_) {
        drawToggle(painter_, header, false, pen(titleInk, 1.5));
        painter_.setPen(Qt::NoPen);
    }
    if (card.lines.empty())
        return;

    // The body is inset, which leaves a border in the header's colour.
    const QRectF inner = rect.adjusted(1, card::headerHeight, -1, -1);
    constexpr double corner = 2 * (card::radius - 1);
    if (raster() != nullptr) {
        roundRect(inner.adjusted(0, corner / 4, 0, 0), corner / 2, body);
        roundRect(QRectF(inner.topLeft(), QSizeF(inner.width(), corner)), 0, body);
    } else {
        QPainterPath outline(inner.topLeft());
        outline.arcTo(inner.left(), inner.bottom() - corner, corner, corner, 180, 90);
        outline.arcTo(inner.right() - corner, inner.bottom() - corner, corner, corner, 270, 90);
        outline.lineTo(inner.topRight());
        painter_.setBrush(body);
        painter_.drawPath(outline);
    }

    for (std::size_t place = 0; place < card.lines.size(); ++place) {
        const Card::Line& line = card.lines[place];
        const QRectF room = Scene::lineRect(rect, place).adjusted(card::padding, 0, -card::padding, 0);
        if (line.row == noIndex) {
            const QColor muted = faded(theme_.mutedText, emphasis);
            addText(TextStyle::Detail, muted, room, Qt::AlignLeft, line.label);
            addText(TextStyle::Detail, muted, room, line.label.isEmpty() ? Qt::AlignLeft : Qt::AlignRight,
                    line.text);
            continue;
        }
        const Diagram::Row& row = scene_.diagram().boxes[box].rows[line.row];
        const NodeId tucked = row.value ? scene_.model()[row.value].producer : NodeId();
        if (tucked && overlay.inkOf(tucked) != Ink::None)
            roundRect(room.adjusted(-5, 0, 5, 0), 3, mixed(theme_.colorOf(overlay.inkOf(tucked)), body, 0.3));
        const QColor ink = faded(row.graph ? theme_.accent : theme_.text, emphasis);
        addText(TextStyle::Detail, ink, room, Qt::AlignLeft, line.label);
        addText(TextStyle::Detail, ink, room, Qt::AlignRight, line.text);
    }
}

void ScenePainter::paintGroup(std::uint32_t box, Emphasis emphasis, const QColor& shade) {
    const Card& card = scene_.composition().cards[box];
    const QRectF& rect = scene_.cardRect(box);
    const QColor fill = shade.isValid() ? shade : faded(theme_.groupFill, emphasis);
    const QColor ink = shade.isValid() ? textColorOn(shade) : QColor();
    const QColor border = faded(theme_.groupBorder, emphasis);
    for (int sheet = card.isStacked ? 2 : 0; sheet >= 0; --sheet) {
        const double out = sheet * card::stackDepth / 2;
        roundRect(scene_.isTopDown() ? rect.adjusted(out, out, -out, out)
                                     : rect.adjusted(out, out, out, -out),
                  card::radius, fill, border);
    }
    paintGroupTitle(rect, card, false, emphasis, ink);
    for (std::size_t place = 0; place < card.lines.size(); ++place) {
        const QColor own = place < card.summaryLines ? theme_.text : theme_.mutedText;
        addText(TextStyle::Detail, faded(ink.isValid() ? ink : own, emphasis),
                Scene::lineRect(rect, place).translated(card::padding, -2), Qt::AlignLeft,
                card.lines[place].text);
    }
}

void ScenePainter::paintValue(std::uint32_t box, Emphasis emphasis) {
    const QRectF& rect = scene_.cardRect(box);
    roundRect(rect, rect.height() / 2, faded(theme_.pill, emphasis), faded(theme_.wire, emphasis));
    addText(TextStyle::Detail, faded(theme_.text, emphasis), rect, Qt::AlignHCenter,
            scene_.composition().cards[box].title);
}

void ScenePainter::paintNote(const Note& note) {
    constexpr double dot = 2.5;
    painter_.setPen(pen(theme_.warning, 1));
    painter_.drawLine(note.pointer);
    roundRect(grown({note.pointer.p2(), QSizeF(0, 0)}, dot), dot, theme_.warning);
    roundRect(note.rect, 3, mixed(theme_.warning, theme_.card, 0.1), theme_.warning);
    for (qsizetype line = 0; line < note.lines.size(); ++line)
        addText(TextStyle::Label, theme_.text, note.lineRect(line), Qt::AlignLeft, note.lines[line]);
    flushTexts();
}

} // namespace opscope
