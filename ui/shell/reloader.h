#pragma once

#include "ui/models/graph_selection.h"
#include "ui/session/session.h"

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QTimer>

namespace opscope {

class Canvas;

/// Watches the open model's files, and opens it again with the view that the user had.
class Reloader : public QObject {
    Q_OBJECT

public:
    Reloader(Session& session, GraphSelection& selection, Canvas& canvas, QObject* parent);

    void reload();

signals:
    /// Once for each change, when the writing has stopped.
    void changed(const QString& fileName);
    void removed(const QString& fileName);

private:
    struct Watched {
        QString path;
        /// -1 for a file that is gone.
        qint64 size = -1;
        QDateTime modified;

        bool operator==(const Watched&) const = default;
    };
    /// A box, and the way from it to the canvas's upper left corner, which stays put when a banner goes.
    struct Landmark {
        Item item;
        QPointF toCorner;
    };

    static Watched lookAt(const QString& path);
    void watchDocument();
    void renewWatches();
    void compare();
    std::vector<Landmark> landmarksInView() const;
    void returnToPlace();

    Session& session_;
    GraphSelection& selection_;
    Canvas& canvas_;
    QFileSystemWatcher watcher_;
    QTimer pause_;
    std::vector<Watched> files_;
    /// Where to go once the reloaded model has a picture.
    std::optional<Landmark> landmark_;
    double zoom_ = 1;
};

} // namespace opscope
