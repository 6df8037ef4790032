#pragma once

#include "core/io/file_stamp.h"
#include "ui/document/revisions.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace opscope {

/// Watches the files of a document's model.
class FileWatch : public QObject {
    Q_OBJECT

public:
    explicit FileWatch(const Revisions& revisions);

signals:
    /// Once for each change, when the writing has stopped.
    void changed(const QString& fileName);
    void removed(const QString& fileName);

private:
    struct Watched {
        std::filesystem::path path;
        std::optional<FileStamp> stamp;
    };

    void watch(const Model& model);
    void renewWatches();
    void compare();

    QFileSystemWatcher watcher_;
    QTimer pause_;
    std::vector<Watched> files_;
};

} // namespace opscope
