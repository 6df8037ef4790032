#pragma once

#include <QByteArray>
#include <QStringList>

namespace opscope {

/// What is remembered between runs. docs/formats.md lists the keys, which are never given another meaning.
struct Preferences {
    static Preferences load();
    void save() const;

    void noteOpened(const QString& path);

    /// "light", "dark" or "system".
    QString theme = "system";
    bool leftRight = false;
    bool showsNames = true;
    bool showsShapes = true;
    bool showsAttributes = false;
    bool showsWeights = true;
    bool hidesShapeArithmetic = false;
    bool showsMinimap = true;
    bool wheelZooms = true;
    /// Newest first.
    QStringList recentModels;
    QByteArray windowGeometry;
    QByteArray windowState;
};

} // namespace opscope
