#include "ui/inspector/page_view.h"

#include <QPainter>

#include <algorithm>

namespace opscope {

PageView::PageView(const char* name, const QString& purpose) {
    setObjectName(name);
    setAccessibleName(purpose);
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    document()->setDocumentMargin(10);
    document()->setIndentWidth(16);
}

QSize PageView::histogramSize() const {
    // With room for the scroll bar, so that its coming and going changes nothing.
    return {std::max(width() - 40, 100), 92};
}

void PageView::drawHistogram(const Statistics& statistics, const Theme& theme) {
    if (statistics.histogram.empty())
        return;
    const QRectF whole({}, histogramSize());
    histogram_ = QImage(histogramSize() * devicePixelRatioF(), QImage::Format_ARGB32_Premultiplied);
    histogram_.setDevicePixelRatio(devicePixelRatioF());
    histogram_.fill(theme.card);
    QPainter painter(&histogram_);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    painter.setFont(small);
    const QRectF plot = whole.adjusted(0, 6, 0, -painter.fontMetrics().height() - 5);
    const auto tallest = static_cast<double>(std::ranges::max(statistics.histogram));
    const double step = plot.width() / static_cast<double>(statistics.histogram.size());
    for (double left = 0; const std::uint64_t count : statistics.histogram) {
        // An outlier is what one looks for, so no bar is too low to see.
        const int height =
            count == 0 ? 0 : std::max(qRound(plot.height() * static_cast<double>(count) / tallest), 1);
        painter.fillRect(qRound(left), qRound(plot.bottom()) - height,
                         std::max(qRound(left + step) - qRound(left) - 1, 1), height, theme.accent);
        left += step;
    }
    painter.fillRect(QRectF(0, plot.bottom(), plot.width(), 1), theme.border);
    painter.setPen(theme.mutedText);
    const QRectF labels = whole.adjusted(0, plot.bottom() + 2, 0, 0);
    painter.drawText(labels, Qt::AlignLeft, QString::number(statistics.minimum, 'g', 4));
    painter.drawText(labels, Qt::AlignRight, QString::number(statistics.maximum, 'g', 4));
    const double zero = statistics.minimum / (statistics.minimum - statistics.maximum);
    if (zero > 0.25 && zero < 0.75) {
        painter.fillRect(QRectF(qRound(zero * plot.width()), plot.bottom(), 1, 3), theme.mutedText);
        painter.drawText(labels.translated((zero - 0.5) * plot.width(), 0), Qt::AlignHCenter, "0");
    }
}

QVariant PageView::loadResource(int /*type*/, const QUrl& /*name*/) {
    return histogram_;
}

void PageView::resizeEvent(QResizeEvent* event) {
    QTextBrowser::resizeEvent(event);
    if (std::exchange(lastWidth_, width()) != width())
        emit widthChanged();
}

} // namespace opscope
