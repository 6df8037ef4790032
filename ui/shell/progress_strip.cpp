#include "ui/shell/progress_strip.h"

#include "ui/widgets/looks.h"

#include <QHBoxLayout>
#include <QProgressBar>

#include <algorithm>

namespace opscope {

ProgressStrip::ProgressStrip() : label_(makeLabel("muted")), bar_(new QProgressBar) {
    setObjectName("progress");
    bar_->setTextVisible(false);
    bar_->setFixedWidth(140);
    QToolButton* cancel = makeButton("link", "cancel", "Cancel", "Stop this work");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(label_);
    layout->addWidget(bar_);
    layout->addWidget(cancel);

    delay_.setSingleShot(true);
    delay_.setInterval(std::chrono::milliseconds(200));
    connect(&delay_, &QTimer::timeout, this, &QWidget::show);
    connect(cancel, &QToolButton::clicked, this, [this] {
        if (!activities_.isNull())
            activities_->cancel();
    });
    hide();
}

void ProgressStrip::follow(Activities& activities) {
    if (!activities_.isNull())
        disconnect(activities_, nullptr, this, nullptr);
    activities_ = &activities;
    connect(&activities, &Activities::changed, this, &ProgressStrip::refresh);
    connect(&activities, &Activities::progressed, this, [this](const QString& stage, double fraction) {
        label_->setText(stage + "…");
        bar_->setMaximum(100);
        bar_->setValue(qRound(fraction * 100));
    });
    refresh();
}

void ProgressStrip::refresh() {
    if (!activities_->isBusy()) {
        delay_.stop();
        hide();
        return;
    }
    label_->setText(activities_->title() + "…");
    bar_->setMaximum(0);
    if (isHidden() && !delay_.isActive())
        delay_.start();
}

} // namespace opscope
