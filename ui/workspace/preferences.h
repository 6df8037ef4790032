#pragma once

#include <QByteArray>
#include <QStringList>
#include <QVariantMap>

namespace opscope {

/// What is remembered between runs. docs/formats.md lists the keys, which are never given another meaning.
struct Preferences {
    static Preferences load();
    /// Writes only what has changed here, so that it does not undo what another process has saved.
    void save();

    /// Newest first. All windows share the list, so none keeps a copy.
    static QStringList recentModels();
    static void noteOpened(const QString& path);

    /// "light", "dark" or "system".
    QString theme = "system";
    bool leftRight = false;
    bool showsNames = true;
    bool showsShapes = true;
    bool showsAttributes = false;
    bool showsWeights = true;
    bool hidesShapeArithmetic = false;
    bool hidesQuantizers = false;
    bool opensOnOverview = true;
    bool showsMinimap = true;
    bool wheelZooms = true;
    QByteArray windowGeometry;
    QByteArray windowState;

private:
    /// By key, as last read or written.
    QVariantMap stored_;
};

} // namespace opscope
