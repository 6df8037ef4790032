#pragma once

#include "ui/figures/page.h"

#include <QImage>

/// A page on its way into a file or the clipboard. A scale is the pixels for each unit of the page. A
/// sheet keeps its size at any scale, which then only makes a PNG finer.
namespace opscope {

enum class PictureFormat : std::uint8_t { Svg, Png, Pdf, Dot, Html };

/// In the order of the formats.
QStringList pictureSuffixes();
/// By the file name's ending, in any letter case.
std::optional<PictureFormat> pictureFormatOf(const QString& fileName);

/// For a PNG 2, which is sharp in print, or as much of it as fits; for the others 1.
double usualScale(const Page& page, PictureFormat format);

/// An error, with the scale that would fit, if a PNG of that size is past the limits.
Result<void> checkImageSize(QSizeF pageSize, double scale);

Result<QImage> toImage(const Page& page, double scale);
/// DOT takes the first picture alone.
Result<QByteArray> encode(const Page& page, PictureFormat format, double scale = 1);
Result<QByteArray> encodePdf(std::size_t pageCount, const std::function<Result<Page>(std::size_t)>& pageAt,
                             double scale = 1);

} // namespace opscope
