#pragma once

#include "core/base/text.h"

#include <QString>
#include <QStringList>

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

/// Core's warnings as one text.
inline QString asSentences(const std::vector<std::string>& messages, const QString& between = " ") {
    constexpr std::size_t mostShown = 4;
    QStringList sentences;
    for (const std::string& message : std::span(messages).first(std::min(messages.size(), mostShown)))
        sentences << asSentence(message);
    if (messages.size() > mostShown)
        sentences << toQt("And " + counted(messages.size() - mostShown, "more warning") + ".");
    return sentences.join(between);
}

/// Leaves out those that are about a place in the query, which its editor shows.
inline std::vector<std::string> messagesOf(const std::vector<Diagnostic>& warnings) {
    std::vector<std::string> messages;
    for (const Diagnostic& warning : warnings) {
        if (!warning.range)
            messages.push_back(warning.message);
    }
    return messages;
}

inline std::filesystem::path toPath(const QString& path) {
    return path.toStdU16String();
}

/// Qt guesses whether a tooltip is markup. This makes it so, with `text` as plain text in it.
inline QString plainToolTip(const QString& text) {
    return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace opscope
