#pragma once

#include "ui/shell/unsaved_work.h"

#include <QLockFile>
#include <QThreadPool>
#include <QTimer>

namespace opscope {

class Banner;
class MainWindow;

/// Keeps a record of a window's unsaved work for as long as it lives, and offers the records that crashed
/// windows have left. A record is locked while its window runs.
class Recovery : public QObject {
    Q_OBJECT

public:
    Recovery(MainWindow& window, const std::filesystem::path& folder);
    ~Recovery() override;

private:
    struct Orphan {
        QString path;
        std::unique_ptr<QLockFile> lock;
        UnsavedWork work;
    };

    void keep();

    void offerNewestOrphan();
    void restore();
    void replayRewrites();
    /// The orphan's record goes only once this window's own holds the same.
    void finishRestoring();

    MainWindow& window_;
    Session& session_;
    Banner& banner_;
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
    std::optional<Orphan> orphan_;
};

} // namespace opscope
