#pragma once

#include "ui/document/revisions.h"
#include "ui/document/view_session.h"

#include <QFrame>

class QHBoxLayout;
class QLabel;
class QSpinBox;
class QToolButton;

namespace opscope {

/// Says what the canvas shows: the way down to a body or function, or which part, with its reach and a way
/// out.
class ViewBar : public QFrame {
    Q_OBJECT

public:
    /// `sizes` goes at its end.
    ViewBar(const Revisions& revisions, ViewSession& view, QWidget* sizes);

private:
    void refresh();
    void rebuildCrumbs();

    const Revisions& revisions_;
    ViewSession& view_;
    QHBoxLayout* crumbs_;
    QWidget* partControls_;
    QLabel* partLabel_;
    QSpinBox* reach_;
};

} // namespace opscope
