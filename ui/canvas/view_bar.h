#pragma once

#include "ui/document/navigator.h"

#include <QFrame>

class QLabel;
class QSpinBox;

namespace opscope {

/// Says what the canvas shows: the way down to the module in view, and which part, with its reach and a way
/// out.
class ViewBar : public QFrame {
    Q_OBJECT

public:
    /// The `actions` get buttons at its beginning, and `sizes` goes at its end.
    ViewBar(ViewSession& view, Navigator& navigator, const QList<QAction*>& actions, QWidget* sizes);

private:
    void refresh();

    ViewSession& view_;
    QWidget* partControls_;
    QLabel* partLabel_;
    QSpinBox* reach_;
};

} // namespace opscope
