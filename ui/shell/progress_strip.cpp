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
        if (const Watched* watched = foremost()) {
            watched->runner->cancel();
            if (watched->whenCancelled)
                watched->whenCancelled();
        }
    });
    hide();
}

void ProgressStrip::watch(JobRunner& runner, const QString& activity, std::function<void()> whenCancelled) {
    watched_.push_back({&runner, activity, std::move(whenCancelled)});
    connect(&runner, &JobRunner::aborted, this, &ProgressStrip::aborted);
    connect(&runner, &JobRunner::busyChanged, this, &ProgressStrip::refresh);
    connect(&runner, &JobRunner::progressed, this, [this, &runner](const QString& stage, double fraction) {
        if (foremost() == nullptr || foremost()->runner != &runner)
            return;
        label_->setText(stage + "…");
        bar_->setMaximum(100);
        bar_->setValue(qRound(fraction * 100));
    });
}

const ProgressStrip::Watched* ProgressStrip::foremost() const {
    const auto found =
        std::ranges::find_if(watched_, [](const Watched& watched) { return watched.runner->busy(); });
    return found == watched_.end() ? nullptr : &*found;
}

void ProgressStrip::refresh() {
    const Watched* watched = foremost();
    if (watched == nullptr) {
        delay_.stop();
        hide();
        return;
    }
    label_->setText(watched->activity + "…");
    bar_->setMaximum(0);
    if (isHidden() && !delay_.isActive())
        delay_.start();
}

} // namespace opscope
