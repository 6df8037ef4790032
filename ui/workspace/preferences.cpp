#include "ui/workspace/preferences.h"

#include <QSettings>

namespace opscope {
namespace {

constexpr int settingsVersion = 1;
constexpr const char* recentKey = "files/recentModels";

template <typename Stored, typename Visit>
void forEachKey(Stored& preferences, const Visit& visit) {
    visit("view/theme", preferences.theme);
    visit("view/leftRight", preferences.leftRight);
    visit("view/showsNames", preferences.showsNames);
    visit("view/showsShapes", preferences.showsShapes);
    visit("view/showsAttributes", preferences.showsAttributes);
    visit("view/showsWeights", preferences.showsWeights);
    visit("view/hidesShapeArithmetic", preferences.hidesShapeArithmetic);
    visit("view/hidesQuantizers", preferences.hidesQuantizers);
    visit("view/opensOnOverview", preferences.opensOnOverview);
    visit("view/showsMinimap", preferences.showsMinimap);
    visit("view/wheelZooms", preferences.wheelZooms);
    visit("window/geometry", preferences.windowGeometry);
    visit("window/state", preferences.windowState);
}

} // namespace

Preferences Preferences::load() {
    const QSettings settings;
    Preferences preferences;
    forEachKey(preferences, [&]<typename T>(const char* key, T& field) {
        field = settings.value(key, field).template value<T>();
        preferences.stored_[key] = field;
    });
    return preferences;
}

void Preferences::save() {
    QSettings settings;
    settings.setValue("version", settingsVersion);
    forEachKey(*this, [&](const char* key, const auto& field) {
        if (std::exchange(stored_[key], field) != QVariant(field))
            settings.setValue(key, field);
    });
}

QStringList Preferences::recentModels() {
    QSettings settings;
    settings.sync();
    return settings.value(recentKey).toStringList();
}

void Preferences::noteOpened(const QString& path) {
    constexpr qsizetype mostRecent = 10;
    QStringList paths = recentModels();
    paths.removeAll(path);
    paths.prepend(path);
    QSettings settings;
    settings.setValue("version", settingsVersion);
    settings.setValue(recentKey, paths.mid(0, mostRecent));
}

} // namespace opscope
