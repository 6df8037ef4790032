#include "ui/shell/reloader.h"

#include "core/io/save_model.h"
#include "ui/canvas/canvas.h"
#include "ui/render/strings.h"
#include "ui/session/counterparts.h"

#include <QFileInfo>

namespace opscope {

Reloader::Reloader(Session& session, GraphSelection& selection, Canvas& canvas, QObject* parent)
    : QObject(parent), session_(session), selection_(selection), canvas_(canvas) {
    pause_.setSingleShot(true);
    pause_.setInterval(std::chrono::milliseconds(400));
    connect(&pause_, &QTimer::timeout, this, &Reloader::compare);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, [this] { pause_.start(); });
    // A file that is replaced shows only in its folder, whose other files must not put the notice off.
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!pause_.isActive())
            pause_.start();
    });
    connect(&session.model, &ModelSession::changed, this, &Reloader::watchDocument);
    connect(&session.view, &ViewSession::sceneChanged, this, &Reloader::returnToPlace);
}

Reloader::Watched Reloader::lookAt(const QString& path) {
    const QFileInfo file(path);
    return file.exists() ? Watched{path, file.size(), file.lastModified()} : Watched{path, -1, {}};
}

void Reloader::watchDocument() {
    landmark_.reset();
    if (session_.model.isRevision())
        return;
    files_.clear();
    // A model may have a file for each tensor, and the system has only so many watches.
    constexpr std::size_t mostFiles = 32;
    for (const std::filesystem::path& path : filesOf(*session_.model.revision()->model)) {
        if (files_.size() == mostFiles)
            break;
        files_.push_back(lookAt(toQt(path.string())));
    }
    renewWatches();
}

// A watch is on a file or folder, not on its name, and does not pass to one that is made in its place.
void Reloader::renewWatches() {
    if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty())
        watcher_.removePaths(watched);
    QSet<QString> paths;
    for (const Watched& file : files_) {
        // While its folder is gone, the nearest one above shows when it is back.
        std::filesystem::path folder = toPath(file.path).parent_path();
        for (std::error_code absent; !std::filesystem::exists(folder, absent) && folder.has_relative_path();)
            folder = folder.parent_path();
        paths << toQt(folder.string());
        if (QFileInfo::exists(file.path))
            paths << file.path;
    }
    watcher_.addPaths(paths.values());
}

void Reloader::compare() {
    renewWatches();
    std::optional<Watched> first;
    for (Watched& file : files_) {
        const Watched now = lookAt(file.path);
        if (std::exchange(file, now) != now && !first)
            first = now;
    }
    if (first && first->size >= 0)
        emit changed(QFileInfo(first->path).fileName());
    else if (first)
        emit removed(QFileInfo(first->path).fileName());
}

std::vector<Reloader::Landmark> Reloader::landmarksInView() const {
    std::vector<Landmark> landmarks;
    const ScenePtr& scene = session_.view.scene();
    if (!scene)
        return landmarks;
    const QRectF area = canvas_.camera().visibleArea();
    std::vector<std::uint32_t> boxes = scene->boxesIn(area);
    const auto toCentre = [&](std::uint32_t box) { return area.center() - scene->cardRect(box).center(); };
    std::ranges::sort(boxes, {}, [&](std::uint32_t box) { return toCentre(box).manhattanLength(); });
    // The nearest may be gone from the new model.
    constexpr std::size_t mostTried = 16;
    for (const std::uint32_t box : std::span(boxes).first(std::min(boxes.size(), mostTried)))
        landmarks.push_back({scene->itemOf(box), area.topLeft() - scene->cardRect(box).center()});
    return landmarks;
}

void Reloader::reload() {
    const RevisionPtr before = session_.model.revision();
    const auto restore = [this, before, settings = session_.view.settings(),
                          selected = selection_.currentItem(), landmarks = landmarksInView(),
                          zoom = canvas_.camera().zoom()] {
        const Counterparts counterparts(before, session_.model.revision());
        session_.view.change([&](ViewSettings& now) { counterparts.carryOver(settings, now); });
        selection_.choose(counterparts.of(selected));
        zoom_ = zoom;
        for (auto next = landmarks.begin(); next != landmarks.end() && !landmark_; ++next) {
            if (const Item item = counterparts.of(next->item); item != Item())
                landmark_ = Landmark{item, next->toCorner};
        }
    };
    session_.model.open(toQt(before->model->path.string()), restore);
}

void Reloader::returnToPlace() {
    const ScenePtr& scene = session_.view.scene();
    // Where only the match is shown, the picture to wait for comes after the answer.
    if (!landmark_ || !scene ||
        (session_.view.settings().onlyMatches && session_.match.jobs().busy() &&
         !scene->composition().view.only))
        return;
    const std::uint32_t box = scene->boxOf(landmark_->item);
    const bool isPlaced = box != noIndex && !scene->cardRect(box).isNull();
    if (isPlaced) {
        canvas_.zoomBy(zoom_ / canvas_.camera().zoom());
        canvas_.centreOn(scene->cardRect(box).center() + landmark_->toCorner +
                         canvas_.camera().screenCentre() / canvas_.camera().zoom());
    }
    if (scene->geometry().complete)
        landmark_.reset();
}

} // namespace opscope
