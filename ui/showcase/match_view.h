#pragma once

#include "ui/document/view_session.h"
#include "ui/render/typography.h"
#include "ui/showcase/match_drawing.h"

#include <QFrame>

namespace opscope {

/// Shows a MatchDrawing whole. To fit, it moves the rows closer before it makes the text smaller.
class MatchView : public QFrame {
    Q_OBJECT

public:
    explicit MatchView(const ViewSession& view);

    const MatchDrawing& drawing() const { return drawing_; }
    const QString& message() const { return message_; }
    void setDrawing(MatchDrawing drawing);
    /// In place of a drawing.
    void setMessage(const QString& message);
    /// Where a chip is in the widget.
    QRectF rectOf(std::size_t chip) const { return toScreen_.mapRect(chipRect(chip)); }

signals:
    void clicked(const opscope::Item& item);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void fit();
    /// A point of the geometry, once the gaps between rows are narrowed.
    QPointF squeezed(const Point& point) const;
    QRectF chipRect(std::size_t chip) const;
    /// Null if there is none.
    const MatchDrawing::Chip* chipAt(const QPointF& onScreen) const;
    void paintWires(QPainter& painter) const;
    void paintChip(QPainter& painter, std::size_t chip) const;

    const ViewSession& view_;
    MatchDrawing drawing_;
    QString message_;
    /// In the geometry, rising.
    std::vector<double> rowTops_;
    double gap_ = 0;
    QTransform toScreen_;
    Typography fonts_;
};

} // namespace opscope
