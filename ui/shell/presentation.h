#pragma once

#include "ui/session/session.h"

#include <QFrame>

class QMainWindow;

namespace opscope {

class Canvas;

/// Presentation mode: larger text and no panels. This strip above the canvas stands in for the editor.
class Presentation : public QFrame {
    Q_OBJECT

public:
    Presentation(Session& session, QMainWindow& window, Canvas& canvas);

    bool isOn() const { return !arrangement_.isEmpty(); }
    void toggle();

signals:
    void toggled(bool isOn);

private:
    void build();

    Session& session_;
    QMainWindow& window_;
    Canvas& canvas_;
    /// Of the docks, as it was before.
    QByteArray arrangement_;
};

} // namespace opscope
