#include "ui/shell/recovery.h"

#include "core/query/parser.h"
#include "core/transform/rewrite.h"
#include "ui/render/strings.h"
#include "ui/shell/banner.h"
#include "ui/shell/main_window.h"
#include "ui/transform/partition_session.h"
#include "ui/transform/transforms.h"
#include "ui/widgets/looks.h"

#include <QDir>
#include <QUuid>

namespace opscope {
namespace {

QString lockPathOf(const QString& record) {
    return record + ".lock";
}

/// The model after each step.
Result<std::vector<RevisionPtr>> replay(ModelPtr model, const std::vector<RewriteStep>& steps,
                                        const Control& control) {
    std::vector<RevisionPtr> revisions;
    for (const RewriteStep& step : steps) {
        const Result<Rewritten> result = parseQuery(step.rule.toStdString()).and_then([&](const Query& rule) {
            return rewrite(model, rule,
                           {.once = step.once, .only = step.only, .freezesInputs = step.freezesInputs},
                           control);
        });
        if (!result)
            return errorOf(result);
        model = result->model;
        revisions.push_back(std::make_shared<const Revision>(model));
    }
    return revisions;
}

} // namespace

Recovery::Recovery(MainWindow& window, const std::filesystem::path& folder)
    : window_(window),
      session_(window.session()),
      banner_(window.addBanner()),
      folder_(toQt(folder.string())),
      path_(folder_ + '/' + QUuid::createUuid().toString(QUuid::Id128) + ".json"),
      lock_(lockPathOf(path_)) {
    writer_.setMaxThreadCount(1);
    pause_.setSingleShot(true);
    pause_.setInterval(std::chrono::milliseconds(150));
    connect(&pause_, &QTimer::timeout, this, &Recovery::keep);
    const auto keepSoon = [this] {
        if (!pause_.isActive())
            pause_.start();
    };
    connect(&session_.query, &QuerySession::textChanged, this, keepSoon);
    connect(&window.transforms().history(), &ModelHistory::modifiedChanged, this, keepSoon);
    connect(&window.partition(), &PartitionSession::rulesChanged, this, keepSoon);
    connect(&window.partition(), &PartitionSession::rulesStored, this, keepSoon);
    connect(&session_.model, &ModelSession::changed, this, [this] {
        if (!session_.model.isRevision())
            modelStamp_ = stampOf(toQt(session_.model.revision()->model->path.string()));
    });

    QToolButton* discard = makeButton("link", "discardRecovered", "Discard", "Delete this unsaved work");
    banner_.addButton(discard);
    connect(discard, &QToolButton::clicked, this, [this] {
        banner_.hide();
        if (orphan_)
            QFile::remove(orphan_->path);
        offerNewestOrphan();
    });
    offerNewestOrphan();
}

Recovery::~Recovery() {
    writer_.waitForDone();
    QFile::remove(path_);
    delete &banner_;
}

void Recovery::keep() {
    std::optional<UnsavedWork> unsaved = unsavedWorkIn(window_);
    if (unsaved)
        unsaved->modelStamp = modelStamp_;
    writer_.start([this, work = std::move(unsaved)] {
        Result<void> kept;
        if (work) {
            QDir().mkpath(folder_);
            if (!lock_.isLocked())
                lock_.tryLock(0);
            kept = saveFile(toPath(path_), encodeUnsavedWork(*work).toStdString());
        } else {
            QFile::remove(path_);
        }
        if (kept && !superseded_.isEmpty())
            QFile::remove(std::exchange(superseded_, {}));
        if (!kept && !std::exchange(hasComplained_, true))
            QMetaObject::invokeMethod(this, [this, fault = kept.error().message] {
                emit window_.transforms().warned(
                    asSentence("unsaved work would not survive a crash: " + fault));
            });
    });
}

void Recovery::offerNewestOrphan() {
    orphan_.reset();
    for (const QFileInfo& file : QDir(folder_).entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        auto lock = std::make_unique<QLockFile>(lockPathOf(file.filePath()));
        // Only the death of its owner frees a lock, not its age.
        lock->setStaleLockTime(0);
        if (!lock->tryLock(0))
            continue;
        if (std::optional<UnsavedWork> work = readUnsavedWork(file.filePath())) {
            orphan_ = {file.filePath(), std::move(lock), std::move(*work)};
            banner_.showOffer("Opscope ended with unsaved work: " + orphan_->work.summary() + ".", "Restore",
                              [this] { restore(); });
            return;
        }
    }
}

void Recovery::restore() {
    window_.transforms().unlessUnsaved([this] {
        // The query comes back even if its model is gone, in which case the record stays.
        restoreQueryAndRules(orphan_->work, window_);
        if (orphan_->work.modelPath.isEmpty())
            finishRestoring();
        else
            session_.model.open(orphan_->work.modelPath, [this] { replayRewrites(); });
    });
}

void Recovery::replayRewrites() {
    const auto giveUp = [this](const QString& reason) {
        banner_.showWarning("The rewrites were not made again. " + reason + " Their rules are in " +
                            orphan_->path);
    };
    const UnsavedWork& work = orphan_->work;
    if (!work.rewrites.empty() && work.modelStamp != modelStamp_) {
        giveUp("The model's file has changed since.");
        return;
    }
    window_.transforms()
        .jobs(Transforms::Work::Rewriting)
        .start([this, giveUp, source = session_.model.revision(), steps = work.rewrites](const Job& job) {
            job.post([=, this, revisions = replay(source->model, steps, job.control)] {
                if (!revisions || session_.model.revision() != source) {
                    giveUp(revisions ? "Another model has been opened."
                                     : asSentence(revisions.error().message));
                    return;
                }
                for (std::size_t place = 0; place < steps.size(); ++place)
                    window_.transforms().history().push((*revisions)[place], steps[place]);
                finishRestoring();
            });
        });
}

void Recovery::finishRestoring() {
    writer_.start([this, path = orphan_->path] { superseded_ = path; });
    keep();
}

} // namespace opscope
