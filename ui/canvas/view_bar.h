#pragma once

#include "ui/session/session.h"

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
    explicit ViewBar(Session& session, QWidget* parent = nullptr);

private:
    void refresh();
    void rebuildCrumbs();

    Session& session_;
    QHBoxLayout* crumbs_;
    QWidget* partControls_;
    QLabel* partLabel_;
    QSpinBox* reach_;
};

} // namespace opscope
