#include "ui/jobs/activities.h"

#include <algorithm>

namespace opscope {

void Activities::watch(JobRunner& runner, const QString& title, std::function<void()> whenCancelled) {
    add({&runner, title, std::move(whenCancelled)});
}

void Activities::watchWriter(JobRunner& runner, const QString& title) {
    add({&runner, title, {}, true});
}

void Activities::add(Activity activity) {
    const JobRunner* runner = activity.runner;
    const auto place = activity.writesFile ? activities_.begin() : activities_.end();
    activities_.insert(place, std::move(activity));
    connect(runner, &JobRunner::aborted, this, &Activities::aborted);
    connect(runner, &JobRunner::busyChanged, this, &Activities::changed);
    connect(runner, &JobRunner::progressed, this, [this, runner](const QString& stage, double fraction) {
        if (isBusy() && foremost()->runner == runner)
            emit progressed(stage, fraction);
    });
}

const Activities::Activity* Activities::foremost() const {
    const auto found = std::ranges::find_if(
        activities_, [](const Activity& activity) { return activity.runner && activity.runner->busy(); });
    return found == activities_.end() ? nullptr : &*found;
}

void Activities::cancel() {
    if (!isBusy())
        return;
    const Activity activity = *foremost();
    activity.runner->cancel();
    if (activity.whenCancelled)
        activity.whenCancelled();
}

} // namespace opscope
