#pragma once

#include "ui/session/session.h"

#include <QWidget>

class QLabel;

namespace opscope {

/// The form, the text beneath it, and what is wrong with them.
class PatternPanel : public QWidget {
    Q_OBJECT

public:
    explicit PatternPanel(Session& session);

    void focusText();

private:
    void showFault();

    Session& session_;
    QWidget* editor_;
    QLabel* fault_;
};

} // namespace opscope
