#include "ui/files/file_watch.h"

#include "core/io/save_model.h"
#include "ui/render/strings.h"

#include <QSet>

namespace opscope {

FileWatch::FileWatch(const Revisions& revisions) {
    pause_.setSingleShot(true);
    pause_.setInterval(std::chrono::milliseconds(400));
    connect(&pause_, &QTimer::timeout, this, &FileWatch::compare);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, [this] { pause_.start(); });
    // A file that is replaced shows only in its folder, whose other files must not put the notice off.
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!pause_.isActive())
            pause_.start();
    });
    connect(&revisions, &Revisions::loaded, this, [this, &revisions] { watch(*revisions.model()); });
}

void FileWatch::watch(const Model& model) {
    files_.clear();
    // A model may have a file for each tensor, and the system has only so many watches.
    constexpr std::size_t mostFiles = 32;
    for (const std::filesystem::path& path : filesOf(model)) {
        if (files_.size() == mostFiles)
            break;
        files_.push_back({path, stampOf(path)});
    }
    renewWatches();
}

// A watch is on a file or folder, not on its name, and does not pass to one that is made in its place.
void FileWatch::renewWatches() {
    if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty())
        watcher_.removePaths(watched);
    QSet<QString> paths;
    for (const Watched& file : files_) {
        // While its folder is gone, the nearest one above shows when it is back.
        std::filesystem::path folder = file.path.parent_path();
        for (std::error_code absent; !std::filesystem::exists(folder, absent) && folder.has_relative_path();)
            folder = folder.parent_path();
        paths << toQt(folder.string());
        if (stampOf(file.path))
            paths << toQt(file.path.string());
    }
    watcher_.addPaths(paths.values());
}

void FileWatch::compare() {
    renewWatches();
    const Watched* first = nullptr;
    for (Watched& file : files_) {
        const std::optional<FileStamp> now = stampOf(file.path);
        if (std::exchange(file.stamp, now) != now && first == nullptr)
            first = &file;
    }
    if (first == nullptr)
        return;
    const QString name = shown(first->path.filename().string());
    emit first->stamp ? changed(name) : removed(name);
}

} // namespace opscope
