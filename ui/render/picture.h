#pragma once

#include "ui/render/overlay.h"
#include "ui/render/theme.h"

#include <QImage>

namespace opscope {

enum class PictureFormat : std::uint8_t { Svg, Png, Pdf, Dot };

/// By the file name's ending, in any letter case.
std::optional<PictureFormat> pictureFormatOf(const QString& fileName);

/// A scene on its way into a file or the clipboard.
struct Picture {
    ScenePtr scene;
    Overlay overlay;
    const Theme* theme = &Theme::light();
    /// In scene coordinates; without it, all of the scene with a margin.
    std::optional<QRectF> area;

    QRectF extent() const;
    /// The most pixels for each unit of the scene that the limits on a PNG allow.
    double largestScale() const;
    /// 2, which is sharp in print, or as much of it as fits.
    double usualScale() const { return std::min(2.0, largestScale()); }

    /// Past largestScale(), an error that names it.
    Result<QImage> toImage(double scale) const;
    /// `scale` is for PNG alone.
    Result<QByteArray> encode(PictureFormat format, double scale = 1) const;
};

} // namespace opscope
