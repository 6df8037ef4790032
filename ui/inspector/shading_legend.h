#pragma once

#include "ui/inspector/inspection.h"

#include <QWidget>

namespace opscope {

/// In the canvas's lower left corner: what the colours of a shaded graph stand for.
class ShadingLegend : public QWidget {
    Q_OBJECT

public:
    ShadingLegend(const ViewSession& view, const Inspection& inspection, QWidget* canvas);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void follow();

    const ViewSession& view_;
    const Inspection& inspection_;
};

} // namespace opscope
