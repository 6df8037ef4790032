#include "ui/inspector/page_writer.h"

#include "ui/render/strings.h"

#include <QStringList>

#include <algorithm>

namespace opscope {
namespace {

constexpr const char* tableStart =
    "<table width='100%' cellspacing='0' cellpadding='2' style='margin-top:6px'>";

} // namespace

QString PageWriter::escaped(std::string_view bytes) {
    constexpr qsizetype longest = 600;
    const QString text = shown(bytes.substr(0, 4 * longest));
    return (text.size() > longest ? text.left(longest) + "…" : text).toHtmlEscaped();
}

QString PageWriter::paragraph(std::string_view bytes) const {
    const qsizetype longest = showsAll_ ? 100'000 : 240;
    const QString text = toQt(validUtf8(trimmed(bytes).substr(0, static_cast<std::size_t>(4 * longest + 4))));
    QStringList lines = text.left(longest).remove('\r').replace('\t', ' ').split('\n');
    for (QString& line : lines)
        line = shown(line.toStdString()).toHtmlEscaped();
    if (text.size() > longest)
        lines.back() += showsAll_ ? "…" : "… " + anchor("all", 0, "more");
    return lines.join("<br>");
}

QString PageWriter::tinted(const QString& html, const QColor& color) {
    return "<span style='color:" + color.name() + "'>" + html + "</span>";
}

QString PageWriter::anchor(const char* scheme, std::size_t index, const QString& html) const {
    return QString("<a style='text-decoration:none' href='%1:%2'>").arg(scheme).arg(index) +
           tinted(html, theme_.accent) + "</a>";
}

void PageWriter::title(const QString& html, const QString& subtitle) {
    html_ += "<p style='font-size:large; font-weight:600; margin:0 2px'>" + html +
             "</p><p style='margin:2px'>" + muted(subtitle) + "</p>" + tableStart;
}

void PageWriter::heading(const QString& text) {
    html_ += "<tr><td colspan='2' style='padding-top:12px; font-size:small; font-weight:600'>" +
             muted(text.toUpper()) + "</td></tr>";
}

void PageWriter::row(const QString& label, const QString& html) {
    if (!html.isEmpty())
        html_ += "<tr><td width='36%'>" + muted(label) + "</td><td width='64%'>" + html + "</td></tr>";
}

void PageWriter::wideRow(const QString& html) {
    if (!html.isEmpty())
        html_ += "<tr><td colspan='2'>" + html + "</td></tr>";
}

void PageWriter::image(const QString& name, const QSize& size) {
    html_ +=
        QString("</table><p style='margin:4px 2px 0 2px'><img src='%1' alt='%1' width='%2' height='%3'></p>")
            .arg(name)
            .arg(size.width())
            .arg(size.height()) +
        tableStart;
}

void PageWriter::section(const QString& name, std::size_t count,
                         const std::function<void(std::size_t)>& writeEntry) {
    const std::size_t most = showsAll_ ? 2000 : 40;
    if (count > 0)
        heading(name);
    for (std::size_t place = 0; place < std::min(count, most); ++place)
        writeEntry(place);
    if (count > most) {
        const QString rest = QString("and %1 more").arg(count - most);
        wideRow(showsAll_ ? muted(rest) : anchor("all", 0, rest));
    }
}

} // namespace opscope
