#include "ui/recovery/recovery_record.h"

#include "core/io/file_stamp.h"
#include "ui/render/strings.h"
#include "ui/transform/partition_session.h"

#include <QDir>
#include <QUuid>

namespace opscope {
namespace {

QString lockPathOf(const QString& record) {
    return record + ".lock";
}

Result<std::vector<PreparedEdit>> replay(PreparedEdit::Base base, const std::vector<Edit>& edits,
                                         const Control& control) {
    std::vector<PreparedEdit> steps;
    for (const Edit& edit : edits) {
        Result<PreparedEdit> step =
            prefixed(describeEdit(edit) + ": ", PreparedEdit::make(base, {&edit, 1}, control));
        if (!step)
            return errorOf(step);
        base = {step->revision(), step->history};
        steps.push_back(std::move(*step));
    }
    return steps;
}

} // namespace

std::vector<std::shared_ptr<const Orphan>> claimOrphans(const std::filesystem::path& folder) {
    std::vector<std::shared_ptr<const Orphan>> orphans;
    for (const QFileInfo& file : QDir(folder).entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        auto lock = std::make_unique<QLockFile>(lockPathOf(file.filePath()));
        // Only the death of its owner frees a lock, not its age.
        lock->setStaleLockTime(0);
        if (std::optional<UnsavedWork> work =
                lock->tryLock(0) ? readUnsavedWork(file.filePath()) : std::nullopt)
            orphans.push_back(
                std::make_shared<const Orphan>(Orphan{file.filePath(), std::move(lock), std::move(*work)}));
    }
    return orphans;
}

RecoveryRecord::RecoveryRecord(Document& document, const std::filesystem::path& folder)
    : document_(document),
      folder_(toQt(folder.string())),
      path_(folder_ + '/' + QUuid::createUuid().toString(QUuid::Id128) + ".json"),
      lock_(lockPathOf(path_)) {
    writer_.setMaxThreadCount(1);
    pause_.setSingleShot(true);
    pause_.setInterval(std::chrono::milliseconds(150));
    connect(&pause_, &QTimer::timeout, this, &RecoveryRecord::keep);
    const auto keepSoon = [this] {
        if (!pause_.isActive())
            pause_.start();
    };
    const PartitionSession* partition = &document.part<PartitionSession>();
    connect(&document.query, &QuerySession::textChanged, this, keepSoon);
    connect(&document.revisions, &Revisions::modifiedChanged, this, keepSoon);
    connect(partition, &PartitionSession::rulesChanged, this, keepSoon);
    connect(partition, &PartitionSession::rulesStored, this, keepSoon);
    connect(&document.revisions, &Revisions::loaded, this, [this] {
        modelStamp_ = toQt(stampOf(document_.revisions.model()->path).value_or(FileStamp()).text());
    });
    document.activities.watch(jobs_, "Making the edits again");
}

RecoveryRecord::~RecoveryRecord() {
    writer_.waitForDone();
    QFile::remove(path_);
}

void RecoveryRecord::keep() {
    std::optional<UnsavedWork> unsaved = unsavedWorkIn(document_);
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
                emit failed(asSentence("unsaved work would not survive a crash: " + fault));
            });
    });
}

void RecoveryRecord::restore(const std::shared_ptr<const Orphan>& orphan) {
    orphan_ = orphan;
    // The query comes back even if its model is gone, in which case the record stays.
    restoreQueryAndRules(orphan->work, document_);
    if (orphan->work.modelPath.isEmpty())
        finishRestoring();
    else
        document_.revisions.open(orphan->work.modelPath, [this] { replayEdits(); });
}

void RecoveryRecord::replayEdits() {
    const auto giveUp = [this](const QString& reason) {
        emit document_.notices.warned("The edits were not made again. " + reason + " They are listed in " +
                                      orphan_->path);
    };
    const UnsavedWork& work = orphan_->work;
    if (!work.edits.empty() && work.modelStamp != modelStamp_) {
        giveUp("The model's file has changed since.");
        return;
    }
    jobs_.start([this, giveUp, source = document_.revisions.base(), edits = work.edits](const Job& job) {
        job.post([=, this, steps = replay(source, edits, job.control)] {
            if (!steps || document_.revisions.current() != source.revision) {
                giveUp(steps ? "The model has been changed meanwhile." : asSentence(steps.error().message));
                return;
            }
            for (const PreparedEdit& step : *steps)
                document_.revisions.push(step);
            finishRestoring();
        });
    });
}

void RecoveryRecord::finishRestoring() {
    writer_.start([this, path = orphan_->path] { superseded_ = path; });
    keep();
}

} // namespace opscope
