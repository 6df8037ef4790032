#include "ui/views/last_view.h"

#include "core/view/view_file.h"
#include "ui/export/exporter.h"
#include "ui/inspector/inspection.h"
#include "ui/render/strings.h"
#include "ui/workspace/folders.h"

#include <mutex>

namespace opscope {

/// A write in the background must not land after a later one.
class LastView::Writer {
public:
    Result<void> write(SavedView view, bool hasOwnRetouches, const std::filesystem::path& file,
                       std::uint64_t turn) {
        const std::scoped_lock lock(mutex_);
        if (turn < written_)
            return {};
        written_ = turn;
        // Another tab may have written notes there that no other file has.
        if (const Result<SavedView> kept = hasOwnRetouches ? view : readView(file);
            kept && kept->retouches != SavedRetouches())
            view.retouches = kept->retouches;
        std::error_code ignored;
        std::filesystem::create_directories(file.parent_path(), ignored);
        return saveView(view, file);
    }

private:
    std::mutex mutex_;
    std::uint64_t written_ = 0;
};

LastView::LastView(Document& document, ViewKeeper& keeper, std::filesystem::path folder)
    : document_(document), keeper_(keeper), folder_(std::move(folder)), writer_(std::make_shared<Writer>()) {
    rest_.setSingleShot(true);
    rest_.setInterval(std::chrono::milliseconds(1500));
    connect(&rest_, &QTimer::timeout, this, [this] {
        jobs_.start([this, write = prepareWrite()](const Job& job) {
            if (const Result<void> written = write(); !written)
                job.post([this, why = written.error().message] {
                    emit document_.notices.mentioned(
                        asSentence("the view is not kept for next time: " + why));
                });
        });
    });
    connect(&document.revisions, &Revisions::aboutToLoad, this, [this] {
        writeNow();
        isNewModel_ = true;
    });
    // Before the first layout starts.
    connect(&document.view, &ViewSession::settingsChanged, this, [this] {
        const ViewSettings& settings = document_.view.settings();
        const bool isOnPlannedOverview = settings.overview && !settings.isOverviewRefolded;
        if (std::exchange(isNewModel_, false))
            arrive();
        else if (!isOnPlannedOverview || !wasOnPlannedOverview_)
            noteChange();
        wasOnPlannedOverview_ = isOnPlannedOverview;
    });
    connect(
        &document.view, &ViewSession::sceneChanged, this,
        [this] { hasSettled_ = hasSettled_ || document_.view.sceneIsCurrent(); }, Qt::QueuedConnection);
    connect(&document.navigator, &Navigator::steered, this, &LastView::noteChange);
    connect(&document.navigator, &Navigator::panned, this, &LastView::noteChange);
    connect(&document.query, &QuerySession::textChanged, this, &LastView::noteChange);
    connect(&document.match, &MatchSession::pickChanged, this, &LastView::noteChange);
    connect(&document.selection, &GraphSelection::changed, this, &LastView::noteChange);
    connect(&document.retouches, &RetouchSession::changed, this, &LastView::noteChange);
    connect(&document.revisions, &Revisions::sizesChanged, this, &LastView::noteChange);
    connect(&document.pins.shared(), &Pins::changed, this, &LastView::noteChange);
    connect(&document.part<Exporter>(), &Exporter::optionsChosen, this, &LastView::noteChange);
    connect(&document.part<Inspection>(), &Inspection::choiceChanged, this, &LastView::noteChange);
}

LastView::~LastView() {
    writeNow();
}

void LastView::arrive() {
    const std::filesystem::path& model = document_.revisions.model()->path;
    std::filesystem::path file;
    if (!belongsToLesson(model))
        file = folder_ / (keyOfModel(model) + ".opv");
    const bool bringsItsOwn = std::exchange(skipsNext_, false);
    // A reload keeps the place by itself.
    if (std::exchange(file_, file) == file && !bringsItsOwn)
        return;
    hasSettled_ = false;
    if (bringsItsOwn)
        document_.view.setHeld(true);
    else if (std::error_code absent; !file.empty() && std::filesystem::exists(file, absent))
        keeper_.show([file] { return readView(file); }, ViewKeeper::Purpose::Last);
}

void LastView::noteChange() {
    if (!file_.empty() && (hasSettled_ || document_.retouches.areEdited()) && !keeper_.isBusy())
        rest_.start();
}

std::function<Result<void>()> LastView::prepareWrite() {
    return [writer = writer_, view = keeper_.snapshot(), areEdited = document_.retouches.areEdited(),
            file = file_, turn = ++turn_] { return writer->write(view(), areEdited, file, turn); };
}

void LastView::writeNow() {
    if (!rest_.isActive() && !jobs_.busy())
        return;
    rest_.stop();
    if (const Result<void> written = prepareWrite()(); !written)
        std::fprintf(stderr, "opscope: warning: the view was not kept: %s\n",
                     written.error().message.c_str());
}

} // namespace opscope
