#include "ui/canvas/edge_arrow.h"

#include "ui/render/strings.h"

#include <QPainter>
#include <QStyle>

namespace opscope {
namespace {

struct ArrowLook {
    const char* name;
    const char* where;
    Qt::Alignment place;
    /// Clockwise from up.
    double degrees;
};

ArrowLook lookOfArrow(MatchSpots::Way way) {
    switch (way) {
    case MatchSpots::Way::Up: return {"arrowUp", "above", Qt::AlignTop | Qt::AlignHCenter, 0};
    case MatchSpots::Way::Down: return {"arrowDown", "below", Qt::AlignBottom | Qt::AlignHCenter, 180};
    case MatchSpots::Way::Left: return {"arrowLeft", "to the left", Qt::AlignLeft | Qt::AlignVCenter, 270};
    default: return {"arrowRight", "to the right", Qt::AlignRight | Qt::AlignVCenter, 90};
    }
}

constexpr int arrowRoom = 22;
constexpr int arrowPadding = 10;

} // namespace

EdgeArrow::EdgeArrow(MatchSpots::Way way, const ViewSession& view, QWidget* canvas)
    : QAbstractButton(canvas), way_(way), view_(view) {
    setObjectName(lookOfArrow(way).name);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::NoFocus);
    QFont bold = font();
    bold.setWeight(QFont::DemiBold);
    setFont(bold);
    hide();
}

void EdgeArrow::showCount(std::size_t count, bool areMatches, std::span<const QRect> covers) {
    constexpr int margin = 8;
    setVisible(count > 0);
    if (count == 0)
        return;
    const ArrowLook look = lookOfArrow(way_);
    setText(toQt(groupedDigits(count)));
    const QString what =
        areMatches ? text() + (count == 1 ? " match" : " matches") : toQt(counted(count, "matched operator"));
    setAccessibleName(what + ' ' + look.where);
    setToolTip(accessibleName() + ". Click to go to the nearest.");

    const QSize size(arrowRoom + fontMetrics().horizontalAdvance(text()) + arrowPadding,
                     fontMetrics().height() + 8);
    QRect place = QStyle::alignedRect(Qt::LeftToRight, look.place, size,
                                      parentWidget()->rect().adjusted(margin, margin, -margin, -margin));
    // The middle of the edges across the flow is where the graph's spine runs, and the top left is for
    // the titles of open groups.
    const bool isUpright = way_ == MatchSpots::Way::Up || way_ == MatchSpots::Way::Down;
    if (isUpright == (view_.settings().style.flow == Flow::TopDown))
        place.translate(isUpright
                            ? QPoint(parentWidget()->width() / (way_ == MatchSpots::Way::Up ? 4 : -4), 0)
                            : QPoint(0, -parentWidget()->height() / 4));
    for (const QRect& cover : covers) {
        if (!cover.intersects(place))
            continue;
        if (cover.top() < parentWidget()->height() - cover.bottom())
            place.moveTop(cover.bottom() + margin);
        else
            place.moveBottom(cover.top() - margin);
    }
    setGeometry(place);
}

void EdgeArrow::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = view_.theme();
    const QRectF pill = QRectF(rect()).adjusted(0.75, 0.75, -0.75, -0.75);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme.relay, 1.5));
    painter.setBrush(mixed(theme.relay, theme.card, underMouse() ? 0.32 : 0.14));
    painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2);

    const bool pointsRight = way_ == MatchSpots::Way::Right;
    painter.setPen(theme.text);
    painter.drawText(pointsRight ? rect().adjusted(arrowPadding, 0, -arrowRoom, 0)
                                 : rect().adjusted(arrowRoom, 0, -arrowPadding, 0),
                     Qt::AlignCenter | Qt::TextDontClip, text());
    constexpr double inset = 13;
    painter.translate(pointsRight ? width() - inset : inset, pill.center().y());
    painter.rotate(lookOfArrow(way_).degrees);
    painter.setPen(QPen(theme.text, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawLine(QPointF(0, 4.5), QPointF(0, -4));
    painter.drawPolyline(QPolygonF{{-3.5, -1}, {0, -4.5}, {3.5, -1}});
}

} // namespace opscope
