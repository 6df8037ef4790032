#include "ui/figures/html_text.h"

#include "ui/figures/svg_text.h"

#include <QCryptographicHash>
#include <QFile>
#include <QXmlStreamWriter>

#include <set>

namespace opscope {
namespace {

QString browserFile(const QString& name) {
    QFile file(":/browser/" + name);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

QString optionsForStops(const Page& page) {
    QString options;
    for (const Stop& stop : page.stops) {
        std::set<std::uint32_t> boxes;
        for (const NodeId node : stop.nodes)
            boxes.insert(page.pictures[stop.picture].scene->boxOf(node));
        boxes.erase(noIndex);
        QStringList ids;
        for (const std::uint32_t box : boxes)
            ids << svgIdOf(page, stop.picture, {SceneElement::Kind::Box, box});
        if (!ids.isEmpty())
            options +=
                "<option value=\"" + ids.join(' ') + "\">" + stop.title.toHtmlEscaped() + "</option>\n";
    }
    return options + (page.hasMoreStops ? "<option disabled>The others are not listed</option>" : "");
}

} // namespace

QByteArray htmlText(const Page& page) {
    QString svg;
    QXmlStreamWriter xml(&svg);
    writeSvgForBrowser(xml, page);
    const QString script = browserFile("figure.js");
    const QString digest = QCryptographicHash::hash(script.toUtf8(), QCryptographicHash::Sha256).toBase64();
    // In one call, so that a "%2" in a name is not filled in.
    return browserFile("figure.html")
        .arg(digest, page.documentTitle().toHtmlEscaped(), browserFile("figure.css"),
             QString(page.theme->isDark ? "dark" : "light"), optionsForStops(page), svg, script)
        .toUtf8();
}

} // namespace opscope
