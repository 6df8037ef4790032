#pragma once

#include "ui/jobs/activities.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QProgressBar;

namespace opscope {

/// Shows work that takes more than a moment, with a button that cancels it.
class ProgressStrip : public QWidget {
    Q_OBJECT

public:
    ProgressStrip();

    /// In place of those that it has shown so far.
    void follow(Activities& activities);

private:
    void refresh();

    QPointer<Activities> activities_;
    QLabel* label_;
    QProgressBar* bar_;
    QTimer delay_;
};

} // namespace opscope
