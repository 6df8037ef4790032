#include "ui/figures/page.h"

#include "ui/render/scene_painter.h"
#include "ui/render/strings.h"

#include <QPainter>
#include <QTextLayout>

#include <cmath>

namespace opscope {
namespace {

constexpr double margin = 20;
constexpr double lineHeight = 17;
constexpr double swatch = 11;
constexpr double narrowestText = 380;

/// Control characters have no glyph, and no place in XML.
QString drawable(QString line) {
    return shown(line.replace('\t', "    ").toStdString());
}

/// Where everything goes on a page.
class Arrangement {
public:
    explicit Arrangement(const Page& page) : page_(page) {
        proseFont_.setPixelSize(13);
        codeFont_ = proseFont_;
        codeFont_.setPixelSize(12);
        codeFont_.setFamily("Courier New");
        codeFont_.setStyleHint(QFont::TypeWriter, QFont::NoSubpixelAntialias);
        placePictures();
        if (page.legend.empty() && page.caption.isEmpty() && page.code.isEmpty() && page.warning.isEmpty())
            return;
        const double widening = std::max(0.0, narrowestText + 2 * margin - size_.width());
        size_ += QSizeF(widening, margin / 2);
        for (QPointF& corner : corners_)
            corner.rx() += std::floor(widening / 2);
        placeLegend();
        const double top = size_.height();
        placeText(page.caption, proseFont_);
        size_.setHeight(std::max(size_.height(), top + page.captionLines * lineHeight));
        placeText(page.code, codeFont_);
        placeText(page.warning, proseFont_);
        size_.rheight() += margin * 0.75;
    }

    QSizeF size() const { return size_; }

    void paint(QPainter& painter) const {
        // Paper is white; the canvas is tinted only for the screen.
        Theme theme = *page_.theme;
        theme.canvas = theme.isDark ? theme.canvas : Qt::white;
        const double pixel = 1 / painter.transform().m11();
        const auto clear = [&](const QRectF& rect) {
            if (!page_.isTransparent)
                painter.fillRect(rect.adjusted(0, 0, pixel, pixel), theme.canvas);
        };
        clear({QPointF(), size_});
        for (std::size_t place = 0; place < corners_.size(); ++place) {
            const Picture& picture = page_.pictures[place];
            painter.save();
            painter.translate(corners_[place] - picture.extent().topLeft());
            if (picture.area)
                painter.setClipRect(picture.extent());
            ScenePainter(painter, *picture.scene, theme, fonts_).paint(picture.overlay, picture.extent());
            painter.restore();
        }
        // Qt 6.4 writes no clipping into an SVG.
        if (page_.pictures.front().area && footerTop_ < size_.height())
            clear({QPointF(0, footerTop_), QPointF(size_.width(), size_.height())});
        painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
        painter.setPen(Qt::NoPen);
        for (std::size_t place = 0; place < swatches_.size(); ++place) {
            painter.setBrush(page_.legend[place].color);
            painter.drawRoundedRect(swatches_[place], 3, 3);
        }
        painter.setPen(theme.text);
        for (const Line& line : lines_) {
            painter.setFont(*line.font);
            painter.drawText(line.corner + QPointF(0, lineHeight - 5), line.text);
        }
    }

private:
    struct Line {
        QPointF corner;
        QString text;
        const QFont* font;
    };

    /// In as many columns as make the page a little wider than high.
    void placePictures() {
        const bool hasTitles = !page_.pictures.front().title.isEmpty();
        const double titleRoom = hasTitles ? margin + lineHeight / 2 : 0;
        QSizeF cell;
        for (const Picture& picture : page_.pictures) {
            cell = cell.expandedTo(picture.extent().size() + QSizeF(0, titleRoom));
            cell.setWidth(
                std::max(cell.width(), std::ceil(fonts_.width(TextStyle::Title, picture.title) + margin)));
        }
        const auto count = static_cast<double>(page_.pictures.size());
        const double rows =
            std::clamp(std::round(std::sqrt(count * cell.width() / cell.height() / 1.4)), 1.0, count);
        const auto columns = static_cast<std::size_t>(std::ceil(count / rows));
        for (std::size_t place = 0; place < page_.pictures.size(); ++place) {
            const Picture& picture = page_.pictures[place];
            const std::size_t row = place / columns;
            const QPointF middle((static_cast<double>(place % columns) + 0.5) * cell.width(),
                                 static_cast<double>(row) * cell.height());
            corners_.push_back(middle + QPointF(-picture.extent().width() / 2, titleRoom));
            if (hasTitles)
                lines_.push_back(
                    {middle + QPointF(-fonts_.width(TextStyle::Title, picture.title) / 2, margin * 0.75),
                     picture.title, &fonts_.font(TextStyle::Title)});
            size_ = {static_cast<double>(columns) * cell.width(), std::ceil(middle.y() + cell.height())};
        }
        footerTop_ = size_.height();
    }

    void placeLegend() {
        double left = margin;
        for (const LegendEntry& entry : page_.legend) {
            const QString text = drawable(entry.text);
            const double width = swatch + 6 + QFontMetricsF(proseFont_).horizontalAdvance(text);
            if (left > margin && left + width > size_.width() - margin) {
                left = margin;
                size_.rheight() += lineHeight;
            }
            swatches_.emplace_back(left, size_.height() + 2, swatch, swatch);
            lines_.push_back({{left + swatch + 6, size_.height()}, text, &proseFont_});
            left += width + margin * 0.75;
        }
        size_.rheight() += page_.legend.empty() ? 0 : lineHeight + 6;
    }

    void placeText(const QString& text, const QFont& font) {
        constexpr qsizetype mostParagraphs = 40;
        QStringList paragraphs =
            text.isEmpty() ? QStringList() : QString(text).replace("\r\n", "\n").split('\n');
        if (paragraphs.size() > mostParagraphs)
            paragraphs = paragraphs.first(mostParagraphs - 1) << "…";
        for (const QString& given : paragraphs) {
            const QString paragraph = drawable(given);
            QTextLayout layout(paragraph, font);
            QTextOption option;
            option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
            layout.setTextOption(option);
            layout.beginLayout();
            for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
                line.setLineWidth(size_.width() - 2 * margin);
                lines_.push_back(
                    {{margin, size_.height()}, paragraph.mid(line.textStart(), line.textLength()), &font});
                size_.rheight() += lineHeight;
            }
            layout.endLayout();
        }
    }

    const Page& page_;
    Typography fonts_;
    QFont proseFont_ = fonts_.font(TextStyle::Detail);
    QFont codeFont_;
    QSizeF size_;
    double footerTop_ = 0;
    std::vector<QPointF> corners_;
    std::vector<QRectF> swatches_;
    std::vector<Line> lines_;
};

} // namespace

QRectF Picture::extent() const {
    return area.value_or(scene->bounds().adjusted(-margin, -margin, margin, margin)).toAlignedRect();
}

QSizeF Page::size() const {
    return Arrangement(*this).size();
}

void Page::paint(QPainter& painter) const {
    Arrangement(*this).paint(painter);
}

} // namespace opscope
