#pragma once

#include "ui/render/theme.h"

#include <QSize>
#include <QString>

#include <functional>

namespace opscope {

/// Writes a page of the inspector in Qt's rich text. What it is given is markup: names go through escaped().
class PageWriter {
public:
    /// Unless it `showsAll`, long lists and texts end in a link to "all:0".
    PageWriter(const Theme& theme, bool showsAll) : theme_(theme), showsAll_(showsAll) {}

    static QString escaped(std::string_view bytes);
    /// Keeps its lines.
    QString paragraph(std::string_view bytes) const;
    static QString tinted(const QString& html, const QColor& color);
    QString muted(const QString& html) const { return tinted(html, theme_.mutedText); }
    QString warning(const QString& html) const { return tinted(html, theme_.warning); }
    QString anchor(const char* scheme, std::size_t index, const QString& html) const;

    void title(const QString& html, const QString& subtitle);
    void heading(const QString& text);
    /// These two leave out what is empty.
    void row(const QString& label, const QString& html);
    void wideRow(const QString& html);
    /// Stands between two tables, since it would widen the first column of one.
    void image(const QString& name, const QSize& size);
    void section(const QString& name, std::size_t count, const std::function<void(std::size_t)>& writeEntry);

    const Theme& theme() const { return theme_; }
    QString html() const { return html_ + "</table>"; }

private:
    const Theme& theme_;
    bool showsAll_;
    QString html_;
};

} // namespace opscope
