#include "ui/figures/picture_formats.h"

#include "core/base/limits.h"
#include "ui/figures/dot_text.h"
#include "ui/figures/html_text.h"
#include "ui/figures/svg_text.h"
#include "ui/render/strings.h"

#include <QBuffer>
#include <QFileInfo>
#include <QPainter>
#include <QPdfWriter>
#include <fmt/format.h>

#include <cmath>

namespace opscope {
namespace {

double largestScale(QSizeF size) {
    return std::min(limits::pictureSide / std::max(size.width(), size.height()),
                    std::sqrt(limits::picturePixels / (size.width() * size.height())));
}

Result<QByteArray> encodePng(const QImage& image) {
    QBuffer buffer;
    if (!image.save(&buffer, "PNG"))
        return failure("the picture could not be encoded as PNG");
    return buffer.data();
}

} // namespace

QStringList pictureSuffixes() {
    return {"svg", "png", "pdf", "dot", "html"};
}

std::optional<PictureFormat> pictureFormatOf(const QString& fileName) {
    const qsizetype place = pictureSuffixes().indexOf(QFileInfo(fileName).suffix().toLower());
    return place < 0 ? std::nullopt : std::optional(static_cast<PictureFormat>(place));
}

double usualScale(const Page& page, PictureFormat format) {
    return format == PictureFormat::Png ? std::min(2.0, largestScale(page.size())) : 1;
}

Result<void> checkImageSize(QSizeF pageSize, double scale) {
    const double largest = largestScale(pageSize);
    if (scale <= largest)
        return {};
    const double step = std::pow(10, std::floor(std::log10(largest)) - 1);
    return failure(fmt::format(
        "a PNG of {:.0f} × {:.0f} pixels is too large; a scale of {:.2g} would fit, as would SVG or PDF",
        pageSize.width() * scale, pageSize.height() * scale, std::floor(largest / step) * step));
}

Result<QImage> toImage(const Page& page, double scale) {
    if (const Result<void> fits = checkImageSize(page.size(), scale); !fits)
        return errorOf(fits);
    QImage image((page.size() * scale).toSize().expandedTo({1, 1}),
                 page.isTransparent ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
    if (image.isNull())
        return failure("there is not enough memory for the picture");
    if (page.isTransparent)
        image.fill(Qt::transparent);
    QPainter painter(&image);
    painter.scale(scale, scale);
    page.paint(painter);
    painter.end();
    constexpr double pixelsPerMetre = 96 / 0.0254;
    image.setDotsPerMeterX(qRound(pixelsPerMetre * scale));
    image.setDotsPerMeterY(qRound(pixelsPerMetre * scale));
    return image;
}

Result<QByteArray> encodePdf(std::size_t pageCount, const std::function<Result<Page>(std::size_t)>& pageAt,
                             double scale) {
    // Viewers cut pages off at 200 inches.
    constexpr double longestPage = 14400;
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setResolution(72);
    pdf.setCreator("Opscope");
    QPainter painter;
    for (std::size_t place = 0; place < pageCount; ++place) {
        const Result<Page> page = pageAt(place);
        if (!page)
            return errorOf(page);
        const QSizeF size = page->size();
        const double points = std::min(pointsPerPixel * (page->sheet ? 1 : scale),
                                       longestPage / std::max(size.width(), size.height()));
        if (place == 0)
            pdf.setTitle(page->documentTitle());
        pdf.setPageSize(
            QPageSize((size * points).expandedTo({3, 3}), QPageSize::Point, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        if (!(place == 0 ? painter.begin(&pdf) : pdf.newPage()))
            return failure("the PDF could not be made");
        painter.setTransform(QTransform::fromScale(points, points));
        page->paint(painter);
    }
    painter.end();
    return buffer.data();
}

Result<QByteArray> encode(const Page& page, PictureFormat format, double scale) {
    switch (format) {
    case PictureFormat::Svg: return svgText(page, scale);
    case PictureFormat::Html: return htmlText(page);
    case PictureFormat::Png: return toImage(page, scale).and_then(encodePng);
    case PictureFormat::Pdf: return encodePdf(1, [&](std::size_t) { return page; }, scale);
    default: return dotText(page).toUtf8();
    }
}

} // namespace opscope
