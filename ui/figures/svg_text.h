#pragma once

#include "ui/figures/page.h"

class QXmlStreamWriter;

namespace opscope {

/// Each node, edge and group is one <g> with an id, a class and a <title>.
QByteArray svgText(const Page& page, double scale);

/// The <svg> element alone, with the titles and contents that a browser's tooltips and search need.
void writeSvgForBrowser(QXmlStreamWriter& xml, const Page& page);

QString svgIdOf(const Page& page, std::size_t picture, SceneElement element);

} // namespace opscope
