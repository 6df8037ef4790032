#pragma once

#include "core/base/result.h"

#include <QFont>
#include <QFontMetricsF>
#include <QRawFont>

#include <array>

namespace opscope {

/// An error if the system has no font, since Qt would draw a square for each letter.
Result<void> requireFont();

/// The lines that a user's text takes in so much room. Control characters, which have no glyph and no place
/// in XML, are spelled out. An ellipsis ends it if there are too many.
QStringList wrappedLines(const QString& text, const QFont& font, double room, qsizetype mostLines);

enum class TextStyle : std::uint8_t { Title, Detail, Badge, Label };

constexpr std::size_t textStyleCount = 4;

/// The fonts of a picture. They are unhinted and unkerned, so that text is as wide at every zoom and in every
/// format. Each thread makes its own.
class Typography {
public:
    Typography();

    const QFont& font(TextStyle style) const { return fonts_[static_cast<std::size_t>(style)]; }
    double width(TextStyle style, const QString& text) const;
    /// `text`, or its end behind an ellipsis; a path is cut at a "/" if it can be.
    QString tail(TextStyle style, const QString& text, double room) const;
    QString head(TextStyle style, const QString& text, double room) const;

    const QRawFont& rawFont(TextStyle style) const;
    /// Adds the glyphs of rawFont() for a text, with their places. It adds none, and says so, if the text
    /// needs shaping or another font.
    bool addGlyphs(TextStyle style, const QString& text, QPointF baseline, QList<quint32>& glyphs,
                   QList<QPointF>& places) const;

private:
    double advanceOf(std::size_t style, QChar letter) const;

    static constexpr char16_t tabled = 256;

    std::array<QFont, textStyleCount> fonts_;
    std::vector<QFontMetricsF> metrics_;
    /// Shaping each of 50,000 labels would take longer than their layout.
    mutable std::array<std::array<double, tabled + 1>, textStyleCount> advances_{};
    mutable std::array<std::array<quint32, tabled + 1>, textStyleCount> glyphs_{};
    mutable std::array<QRawFont, textStyleCount> rawFonts_;
};

} // namespace opscope
