#include "ui/render/typography.h"

#include "ui/render/strings.h"

#include <QTextLayout>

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

QStringList wrappedLines(const QString& text, const QFont& font, double room, qsizetype mostLines) {
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    QStringList lines;
    for (QString& given : text.isEmpty() ? QStringList() : QString(text).replace("\r\n", "\n").split('\n')) {
        const QString paragraph = shown(given.replace('\t', "    ").toStdString());
        QTextLayout layout(paragraph, font);
        layout.setTextOption(option);
        layout.beginLayout();
        for (QTextLine line = layout.createLine(); line.isValid() && lines.size() <= mostLines;
             line = layout.createLine()) {
            line.setLineWidth(room);
            lines << paragraph.mid(line.textStart(), line.textLength());
        }
        layout.endLayout();
        if (lines.size() > mostLines)
            return lines.first(mostLines - 1) << ellipsis;
    }
    return lines;
}

Typography::Typography()
    : fonts_{pictureFont(12, true), pictureFont(10, false), pictureFont(10, true), pictureFont(11, false)} {
    for (const QFont& font : fonts_)
        metrics_.emplace_back(font);
}

double Typography::width(TextStyle style, const QString& text) const {
    const auto index = static_cast<std::size_t>(style);
    double sum = 0;
    for (const QChar letter : text) {
        if (letter.unicode() >= tabled && letter != ellipsis)
            return metrics_[index].horizontalAdvance(text);
        sum += advanceOf(index, letter);
    }
    return sum;
}

double Typography::advanceOf(std::size_t style, QChar letter) const {
    double& advance = advances_[style][std::min(letter.unicode(), tabled)];
    if (advance == 0)
        advance = metrics_[style].horizontalAdvance(letter);
    return advance;
}

const QRawFont& Typography::rawFont(TextStyle style) const {
    QRawFont& raw = rawFonts_[static_cast<std::size_t>(style)];
    if (!raw.isValid())
        raw = QRawFont::fromFont(font(style));
    return raw;
}

bool Typography::addGlyphs(TextStyle style, const QString& text, QPointF baseline, QList<quint32>& glyphs,
                           QList<QPointF>& places) const {
    const auto index = static_cast<std::size_t>(style);
    const auto glyphOf = [&](QChar letter) -> quint32 {
        if ((letter.unicode() >= tabled && letter != ellipsis) || !letter.isPrint())
            return 0;
        quint32& glyph = glyphs_[index][std::min(letter.unicode(), tabled)];
        if (glyph == 0)
            glyph = rawFont(style).glyphIndexesForString(letter).value(0);
        return glyph;
    };
    if (!std::ranges::all_of(text, [&](QChar letter) { return glyphOf(letter) != 0; }))
        return false;
    for (const QChar letter : text) {
        glyphs << glyphOf(letter);
        places << baseline;
        baseline.rx() += advanceOf(index, letter);
    }
    return true;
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
