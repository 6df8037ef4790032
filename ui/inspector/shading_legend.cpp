#include "ui/inspector/shading_legend.h"

#include <QEvent>
#include <QPainter>

namespace opscope {
namespace {

constexpr int margin = 12;
constexpr int padding = 9;
constexpr int barHeight = 9;
constexpr int rampWidth = 150;

} // namespace

ShadingLegend::ShadingLegend(const ViewSession& view, QWidget* canvas) : QWidget(canvas), view_(view) {
    setObjectName("shadingLegend");
    setAccessibleName("Legend of the colours");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    canvas->installEventFilter(this);
    connect(&view, &ViewSession::overlayChanged, this, &ShadingLegend::follow);
    hide();
}

void ShadingLegend::follow() {
    setHidden(view_.overlay().shading().boxes.empty());
    resize(rampWidth + 4 * padding + fontMetrics().horizontalAdvance("unknown") + 20,
           2 * fontMetrics().height() + barHeight + 2 * padding + 2);
    move(margin, parentWidget()->height() - height() - margin);
    update();
}

bool ShadingLegend::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize)
        follow();
    return false;
}

void ShadingLegend::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = view_.theme();
    const Shading& shading = view_.overlay().shading();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.border);
    painter.setBrush(theme.card);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
    painter.setPen(theme.text);
    painter.drawText(rect().adjusted(padding, padding - 3, 0, 0), shading.title);

    const int line = fontMetrics().height();
    const auto swatch = [&](int left, int width, const QBrush& brush) {
        painter.fillRect(left, padding + line + 1, width, barHeight, brush);
        return QRect(left, padding + line + barHeight + 4, width, line);
    };
    painter.setPen(theme.mutedText);
    constexpr int zeroWidth = 20;
    painter.drawText(swatch(padding, zeroWidth, shadeColor(Shading::nothing, theme)), Qt::AlignHCenter, "0");
    const int left = 2 * padding + zeroWidth;
    QLinearGradient ramp(left, 0, left + rampWidth, 0);
    for (const double level : {0.0, 1.0 / 3, 2.0 / 3, 1.0})
        ramp.setColorAt(level, shadeColor(level, theme));
    const QRect beneath = swatch(left, rampWidth, ramp);
    painter.drawText(beneath, Qt::AlignLeft, shading.least);
    painter.drawText(beneath, Qt::AlignRight, shading.most);
    painter.drawText(swatch(left + rampWidth + padding, fontMetrics().horizontalAdvance("unknown"),
                            shadeColor(Shading::unknown, theme)),
                     Qt::AlignHCenter | Qt::TextDontClip, "unknown");
}

} // namespace opscope
