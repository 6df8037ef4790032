#include "ui/render/typography.h"

#include <QRawFont>

#include <algorithm>

namespace opscope {
namespace {

constexpr QChar ellipsis(0x2026);

QFont pictureFont(int pixels, bool bold) {
    // Every system has Arial or a font with its widths, so an SVG fits its boxes wherever it is opened.
    QFont font("Arial");
    font.setStyleHint(QFont::SansSerif, QFont::NoSubpixelAntialias);
    font.setPixelSize(pixels);
    font.setBold(bold);
    font.setKerning(false);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

} // namespace

Result<void> requireFont() {
    // Without a font, Qt has one square for every letter.
    const QList<quint32> glyphs = QRawFont::fromFont(pictureFont(12, false)).glyphIndexesForString("ab");
    if (glyphs.value(0) != glyphs.value(1))
        return {};
    return failure(
        "no font is installed, so no text can be drawn; install one, such as Debian's fonts-liberation "
        "or conda-forge's fonts-conda-forge");
}

Typography::Typography() : fonts_{pictureFont(12, true), pictureFont(10, false), pictureFont(10, true)} {
    for (const QFont& font : fonts_)
        metrics_.emplace_back(font);
}

double Typography::width(TextStyle style, const QString& text) const {
    const auto index = static_cast<std::size_t>(style);
    double sum = 0;
    for (const QChar letter : text) {
        if (letter.unicode() >= tabled && letter != ellipsis)
            return metrics_[index].horizontalAdvance(text);
        double& advance = advances_[index][std::min(letter.unicode(), tabled)];
        if (advance == 0)
            advance = metrics_[index].horizontalAdvance(letter);
        sum += advance;
    }
    return sum;
}

QString Typography::tail(TextStyle style, const QString& text, double room) const {
    if (width(style, text) <= room)
        return text;
    // Nothing is narrower than two pixels, so what lies further back cannot fit.
    const qsizetype farthest = std::max<qsizetype>(text.size() - static_cast<qsizetype>(room / 2), 0);
    for (qsizetype slash = text.indexOf('/', farthest + 1); slash >= 0;
         slash = text.indexOf('/', slash + 1)) {
        if (QString rest = ellipsis + text.mid(slash); width(style, rest) <= room)
            return rest;
    }
    return metrics_[static_cast<std::size_t>(style)].elidedText(text.mid(farthest), Qt::ElideLeft, room);
}

QString Typography::head(TextStyle style, const QString& text, double room) const {
    return width(style, text) <= room
               ? text
               : metrics_[static_cast<std::size_t>(style)].elidedText(text, Qt::ElideRight, room);
}

} // namespace opscope
