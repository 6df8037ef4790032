#pragma once

#include "ui/recovery/unsaved_work.h"

#include <QLockFile>
#include <QThreadPool>
#include <QTimer>

namespace opscope {

/// A record that a crash has left, locked so that no other window offers it.
struct Orphan {
    QString path;
    std::unique_ptr<QLockFile> lock;
    UnsavedWork work;
};

/// Keeps a record of a document's unsaved work for as long as it is open. The record is locked meanwhile, so
/// one that is not has been left by a crash.
class RecoveryRecord : public QObject {
    Q_OBJECT

public:
    RecoveryRecord(Document& document, const std::filesystem::path& folder);
    ~RecoveryRecord() override;

    /// Brings back what a crash has left. That record goes only once this one holds the same.
    void restore(const std::shared_ptr<const Orphan>& orphan);

signals:
    /// Once, when the record first cannot be written.
    void failed(const QString& message);

private:
    void keep();
    void replayEdits();
    void finishRestoring();

    Document& document_;
    QString folder_;
    QString path_;
    QLockFile lock_;
    QString modelStamp_;
    QTimer pause_;
    /// One thread, so that the records reach the disk in order.
    QThreadPool writer_;
    /// Only the writer uses these two.
    QString superseded_;
    bool hasComplained_ = false;
    std::shared_ptr<const Orphan> orphan_;
    JobRunner jobs_;
};

/// The newest first. This reads the folder.
std::vector<std::shared_ptr<const Orphan>> claimOrphans(const std::filesystem::path& folder);

} // namespace opscope
