#pragma once

#include "ui/document/view_session.h"

#include <QWidget>

namespace opscope {

/// The part of the legend that tells which quantities the colours of a shaded graph stand for.
class ShadeRamp : public QWidget {
    Q_OBJECT

public:
    explicit ShadeRamp(const ViewSession& view);

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const ViewSession& view_;
};

} // namespace opscope
