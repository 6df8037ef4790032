#include "ui/figures/page_texts.h"

#include <QPainter>

namespace opscope {
namespace {

constexpr double proseLine = 17;
constexpr double descent = 5;

QFont pageFont(TextStyle style, int pixels) {
    QFont font = Typography().font(style);
    font.setPixelSize(pixels);
    return font;
}

} // namespace

PageTexts::PageTexts(const Page& page, double width, double margin)
    : page_(page), width_(width), margin_(margin) {
    const bool isNarrow = width < 500;
    const QFont titleFont = pageFont(TextStyle::Title, isNarrow ? 15 : 21);
    for (const QString& line : wrappedLines(page.title, titleFont, width - 2 * margin, 6)) {
        headHeight_ = std::max(headHeight_, margin * 0.75) + 1.25 * titleFont.pixelSize();
        const double left = (width - QFontMetricsF(titleFont).horizontalAdvance(line.trimmed())) / 2;
        title_.push_back({{left, headHeight_ - descent}, line, titleFont});
    }
    headHeight_ = title_.empty() ? 0 : std::ceil(headHeight_) + (page.sheet ? 8 : 0);

    const QFont prose = pageFont(TextStyle::Detail, 13);
    QFont code = pageFont(TextStyle::Detail, 12);
    code.setFamily("Courier New");
    code.setStyleHint(QFont::TypeWriter, QFont::NoSubpixelAntialias);
    footHeight_ = 10;
    placeLegend(pageFont(TextStyle::Detail, 12));
    const double top = footHeight_;
    placeCaption(page.caption, prose);
    footHeight_ = std::max(footHeight_, top + page.captionLines * proseLine);
    placeCaption(page.code, code);
    placeCaption(page.warning, prose);
    footHeight_ = legend_.empty() && caption_.empty() ? 0 : std::ceil(footHeight_ + margin * 0.75);
}

void PageTexts::placeLegend(const QFont& font) {
    constexpr QSizeF swatch(15, 12);
    constexpr double gap = 5;
    const double room = width_ - 2 * margin_ - swatch.width() - gap;
    double left = margin_;
    for (const LegendEntry& entry : page_.legend) {
        const QStringList lines = wrappedLines(entry.text, font, room, 3);
        const double width = lines.size() == 1 ? QFontMetricsF(font).horizontalAdvance(lines.front()) : room;
        if (left > margin_ && left - margin_ + width > room) {
            left = margin_;
            footHeight_ += proseLine;
        }
        swatches_.emplace_back(QPointF(left, footHeight_ + 2), swatch);
        for (bool isFirst = true; const QString& line : lines) {
            footHeight_ += std::exchange(isFirst, false) ? 0 : proseLine;
            legend_.push_back({{left + swatch.width() + gap, footHeight_ + proseLine - descent}, line, font});
        }
        left += swatch.width() + gap + width + 14;
    }
    footHeight_ += page_.legend.empty() ? 0 : proseLine + 6;
}

void PageTexts::placeCaption(const QString& text, const QFont& font) {
    constexpr qsizetype mostLines = 60;
    for (const QString& line : wrappedLines(text, font, width_ - 2 * margin_, mostLines))
        caption_.push_back({{margin_, (footHeight_ += proseLine) - descent}, line, font});
}

double PageTexts::smallestText() const {
    double smallest = std::numeric_limits<double>::infinity();
    for (const std::vector<Line>* lines : {&title_, &legend_, &caption_}) {
        for (const Line& line : *lines)
            smallest = std::min<double>(smallest, line.font.pixelSize());
    }
    return smallest;
}

void PageTexts::paintLines(QPainter& painter, const std::vector<Line>& lines, const Theme& theme) {
    painter.setPen(theme.text);
    for (const Line& line : lines) {
        painter.setFont(line.font);
        painter.drawText(line.baseline, line.text);
    }
}

void PageTexts::paintTitle(QPainter& painter, const Theme& theme) const {
    paintLines(painter, title_, theme);
}

void PageTexts::paintCaption(QPainter& painter, const Theme& theme) const {
    paintLines(painter, caption_, theme);
}

void PageTexts::paintLegend(QPainter& painter, const Theme& theme) const {
    const QFont signFont = pageFont(TextStyle::Badge, 12);
    for (std::size_t place = 0; place < swatches_.size(); ++place) {
        const LegendEntry& entry = page_.legend[place];
        const bool isRing = entry.swatch == LegendEntry::Swatch::Ring && entry.sign.isEmpty();
        const double grow = isRing ? -1 : (entry.sign.isEmpty() ? 0 : 1);
        const QRectF rect = swatches_[place].adjusted(-grow, -grow, grow, grow);
        const double radius = entry.swatch == LegendEntry::Swatch::Pill ? rect.height() / 2 : 3;
        // A pale swatch needs an edge.
        painter.setPen(isRing ? QPen(entry.color, 2.4) : QPen(mixed(theme.text, entry.color, 0.3), 0.8));
        painter.setBrush(isRing ? QBrush() : QBrush(entry.color));
        painter.drawRoundedRect(rect, radius, radius);
        painter.setPen(theme.badgeText);
        painter.setFont(signFont);
        painter.drawText(rect.center() +
                             QPointF(-QFontMetricsF(signFont).horizontalAdvance(entry.sign) / 2, 4.2),
                         entry.sign);
    }
    paintLines(painter, legend_, theme);
}

} // namespace opscope
