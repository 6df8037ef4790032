#pragma once

#include "core/base/text.h"

#include <QString>

#include <filesystem>

namespace opscope {

inline QString toQt(std::string_view utf8) {
    return QString::fromUtf8(QByteArrayView(utf8));
}

/// For names from a model, which may hold any bytes.
inline QString shown(std::string_view bytes) {
    return toQt(printable(bytes));
}

/// Core's messages are written to follow "error: ".
inline QString asSentence(std::string_view message) {
    QString text = toQt(message);
    if (!text.isEmpty() && !text.section(' ', 0, 0).contains('.'))
        text[0] = text[0].toUpper();
    return text.endsWith('.') || text.endsWith('?') ? text : text + '.';
}

inline std::filesystem::path toPath(const QString& path) {
    return path.toStdU16String();
}

/// Qt guesses whether a tooltip is markup. This makes it so, with `text` as plain text in it.
inline QString plainToolTip(const QString& text) {
    return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace opscope
