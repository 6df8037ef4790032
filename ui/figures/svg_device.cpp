#include "ui/figures/svg_device.h"

#include <QPaintEngine>
#include <QPainterPath>
#include <QXmlStreamWriter>

#include <cmath>

namespace opscope {
namespace {

QString pathData(const QPainterPath& path) {
    // By QPainterPath::ElementType.
    constexpr std::array commands{'M', 'L', 'C', ' '};
    QString data;
    for (int place = 0; place < path.elementCount(); ++place) {
        const QPainterPath::Element element = path.elementAt(place);
        data += commands.at(element.type) + svgNumber(element.x) + ',' + svgNumber(element.y);
    }
    const bool isClosed =
        path.elementCount() > 2 && QPointF(path.elementAt(0)) == path.elementAt(path.elementCount() - 1);
    return isClosed ? data + 'Z' : data;
}

class SvgEngine : public QPaintEngine {
public:
    explicit SvgEngine(QXmlStreamWriter& xml) : QPaintEngine(AllFeatures), xml_(xml) {}

    bool begin(QPaintDevice* /*device*/) override { return true; }
    bool end() override { return true; }
    Type type() const override { return User; }
    // Each element is written from the painter's state as it then is.
    void updateState(const QPaintEngineState& /*state*/) override {}
    // Pictures have no pixmaps.
    void drawPixmap(const QRectF& /*to*/, const QPixmap& /*pixmap*/, const QRectF& /*from*/) override {}

    void drawPath(const QPainterPath& path) override { writePath(path, painter()->brush()); }

    using QPaintEngine::drawPolygon;
    void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override {
        QPainterPath path;
        path.addPolygon(QList<QPointF>(points, points + count));
        if (mode != PolylineMode)
            path.closeSubpath();
        writePath(path, mode == PolylineMode ? QBrush() : painter()->brush());
    }

    void drawTextItem(const QPointF& baseline, const QTextItem& item) override {
        // The pieces of a text that takes several fonts come without one.
        if (item.text().isEmpty()) {
            QPaintEngine::drawTextItem(baseline, item);
            return;
        }
        const QFont& font = painter()->font();
        const QPointF place = painter()->transform().map(baseline);
        xml_.writeStartElement("text");
        xml_.writeAttribute("x", svgNumber(place.x()));
        xml_.writeAttribute("y", svgNumber(place.y()));
        xml_.writeAttribute("font-family", font.styleHint() == QFont::TypeWriter ? "'Courier New', monospace"
                                                                                 : "Arial, sans-serif");
        xml_.writeAttribute("font-size", svgNumber(font.pixelSize() * scale()));
        if (font.bold())
            xml_.writeAttribute("font-weight", "bold");
        xml_.writeAttribute("fill", painter()->pen().color().name());
        if (item.text().startsWith(' ') || item.text().contains("  "))
            xml_.writeAttribute("xml:space", "preserve");
        xml_.writeCharacters(item.text());
        xml_.writeEndElement();
    }

private:
    double scale() const { return painter()->transform().m11(); }

    void writePath(const QPainterPath& path, const QBrush& brush) {
        if (path.isEmpty())
            return;
        xml_.writeEmptyElement("path");
        xml_.writeAttribute("d", pathData(painter()->transform().map(path)));
        xml_.writeAttribute("fill", brush.style() == Qt::NoBrush ? "none" : brush.color().name());
        const QPen& pen = painter()->pen();
        if (pen.style() == Qt::NoPen)
            return;
        const double width = pen.widthF() * scale();
        xml_.writeAttribute("stroke", pen.color().name());
        xml_.writeAttribute("stroke-width", svgNumber(width));
        xml_.writeAttribute("stroke-linejoin", "bevel");
        if (pen.capStyle() == Qt::SquareCap)
            xml_.writeAttribute("stroke-linecap", "square");
        QStringList dashes;
        for (const double length : pen.dashPattern())
            dashes << svgNumber(length * width);
        if (!dashes.isEmpty())
            xml_.writeAttribute("stroke-dasharray", dashes.join(','));
    }

    QXmlStreamWriter& xml_;
};

} // namespace

QString svgNumber(double number) {
    return QString::number(std::round(number * 100) / 100, 'g', 12);
}

SvgDevice::SvgDevice(QXmlStreamWriter& xml, QSizeF size)
    : size_(size), engine_(std::make_unique<SvgEngine>(xml)) {}

SvgDevice::~SvgDevice() = default;

int SvgDevice::metric(PaintDeviceMetric metric) const {
    constexpr int dotsPerInch = 96;
    switch (metric) {
    case PdmWidth: return qCeil(size_.width());
    case PdmHeight: return qCeil(size_.height());
    case PdmDpiX:
    case PdmDpiY:
    case PdmPhysicalDpiX:
    case PdmPhysicalDpiY: return dotsPerInch;
    case PdmDepth: return 32;
    case PdmDevicePixelRatio: return 1;
    case PdmDevicePixelRatioScaled: return static_cast<int>(devicePixelRatioFScale());
    default: return 0;
    }
}

} // namespace opscope
