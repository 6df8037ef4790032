#pragma once

#include "ui/session/view_session.h"

#include <QWidget>

namespace opscope {

/// In the canvas's lower left corner: what the colours of a shaded graph stand for.
class ShadingLegend : public QWidget {
    Q_OBJECT

public:
    ShadingLegend(const ViewSession& view, QWidget* canvas);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void follow();

    const ViewSession& view_;
};

} // namespace opscope
