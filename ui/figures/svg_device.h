#pragma once

#include <QPaintDevice>
#include <QSizeF>

#include <memory>

class QXmlStreamWriter;

namespace opscope {

/// Writes what is painted on it as SVG elements: paths and texts in solid colours, with no transforms and no
/// groups. Qt's own generator cannot put them into groups that a caller names.
class SvgDevice : public QPaintDevice {
public:
    SvgDevice(QXmlStreamWriter& xml, QSizeF size);
    SvgDevice(const SvgDevice&) = delete;
    SvgDevice& operator=(const SvgDevice&) = delete;
    ~SvgDevice() override;

    QPaintEngine* paintEngine() const override { return engine_.get(); }

protected:
    int metric(PaintDeviceMetric metric) const override;

private:
    QSizeF size_;
    std::unique_ptr<QPaintEngine> engine_;
};

/// To a hundredth, without trailing zeros.
QString svgNumber(double number);

} // namespace opscope
