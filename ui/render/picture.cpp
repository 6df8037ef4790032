#include "ui/render/picture.h"

#include "core/base/limits.h"
#include "ui/render/dot_text.h"
#include "ui/render/scene_painter.h"
#include "ui/render/strings.h"

#include <QBuffer>
#include <QFileInfo>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>
#include <fmt/format.h>

#include <cmath>

namespace opscope {
namespace {

void paint(const Picture& picture, QPaintDevice& device, double scale) {
    const QRectF area = picture.extent();
    QPainter painter(&device);
    painter.scale(scale, scale);
    // Paper is white; the canvas is tinted only for the screen.
    Theme theme = *picture.theme;
    theme.canvas = theme.isDark ? theme.canvas : Qt::white;
    painter.fillRect(QRectF(QPointF(), area.size()).adjusted(0, 0, 1 / scale, 1 / scale), theme.canvas);
    painter.translate(-area.topLeft());
    const Typography fonts;
    ScenePainter(painter, *picture.scene, theme, fonts).paint(picture.overlay, area);
}

QString titleOf(const Picture& picture) {
    return shown(picture.scene->model().path.filename().string());
}

void writeSvg(const Picture& picture, QIODevice& out) {
    QSvgGenerator svg;
    svg.setOutputDevice(&out);
    svg.setResolution(96);
    svg.setSize(picture.extent().size().toSize());
    svg.setViewBox(QRectF(QPointF(), picture.extent().size()));
    // No name of the model goes in here: only later versions of Qt escape these two.
    svg.setTitle("ONNX graph");
    svg.setDescription("Drawn by Opscope");
    paint(picture, svg, 1);
}

void writePdf(const Picture& picture, QIODevice& out) {
    // Viewers cut pages off at 200 inches.
    constexpr double longestPage = 14400;
    constexpr double pointsPerPixel = 0.75;
    const QSizeF size = picture.extent().size();
    const double scale = std::min(pointsPerPixel, longestPage / std::max(size.width(), size.height()));
    QPdfWriter pdf(&out);
    pdf.setResolution(72);
    pdf.setTitle(titleOf(picture));
    pdf.setCreator("Opscope");
    pdf.setPageSize(
        QPageSize((size * scale).expandedTo({3, 3}), QPageSize::Point, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paint(picture, pdf, scale);
}

} // namespace

std::optional<PictureFormat> pictureFormatOf(const QString& fileName) {
    const qsizetype place =
        QStringList{"svg", "png", "pdf", "dot"}.indexOf(QFileInfo(fileName).suffix().toLower());
    return place < 0 ? std::nullopt : std::optional(static_cast<PictureFormat>(place));
}

QRectF Picture::extent() const {
    constexpr double margin = 20;
    return area.value_or(scene->bounds().adjusted(-margin, -margin, margin, margin)).toAlignedRect();
}

double Picture::largestScale() const {
    const QSizeF size = extent().size();
    return std::min(limits::pictureSide / std::max(size.width(), size.height()),
                    std::sqrt(limits::picturePixels / (size.width() * size.height())));
}

Result<QImage> Picture::toImage(double scale) const {
    const QSizeF size = extent().size() * scale;
    if (scale > largestScale()) {
        const double step = std::pow(10, std::floor(std::log10(largestScale())) - 1);
        return failure(fmt::format(
            "a PNG of {:.0f} × {:.0f} pixels is too large; a scale of {:.2g} would fit, as would SVG or PDF",
            size.width(), size.height(), std::floor(largestScale() / step) * step));
    }
    QImage image(size.toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    if (image.isNull())
        return failure("there is not enough memory for the picture");
    paint(*this, image, scale);
    constexpr double pixelsPerMetre = 96 / 0.0254;
    image.setDotsPerMeterX(qRound(pixelsPerMetre * scale));
    image.setDotsPerMeterY(qRound(pixelsPerMetre * scale));
    return image;
}

Result<QByteArray> Picture::encode(PictureFormat format, double scale) const {
    QByteArray bytes;
    QBuffer buffer(&bytes);
    buffer.open(QIODevice::WriteOnly);
    switch (format) {
    case PictureFormat::Svg: writeSvg(*this, buffer); break;
    case PictureFormat::Pdf: writePdf(*this, buffer); break;
    case PictureFormat::Dot: buffer.write(dotText(*this).toUtf8()); break;
    case PictureFormat::Png: {
        const Result<QImage> image = toImage(scale);
        if (!image)
            return errorOf(image);
        if (!image->save(&buffer, "PNG"))
            return failure("the picture could not be encoded as PNG");
    }
    }
    buffer.close();
    return bytes;
}

} // namespace opscope
