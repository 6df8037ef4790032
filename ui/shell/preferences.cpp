#include "ui/shell/preferences.h"

#include <QSettings>

namespace opscope {
namespace {

constexpr int settingsVersion = 1;

template <typename Stored, typename Visit>
void forEachKey(Stored& preferences, const Visit& visit) {
    visit("view/theme", preferences.theme);
    visit("view/leftRight", preferences.leftRight);
    visit("view/showsNames", preferences.showsNames);
    visit("view/showsShapes", preferences.showsShapes);
    visit("view/showsAttributes", preferences.showsAttributes);
    visit("view/showsWeights", preferences.showsWeights);
    visit("view/hidesShapeArithmetic", preferences.hidesShapeArithmetic);
    visit("view/showsMinimap", preferences.showsMinimap);
    visit("view/wheelZooms", preferences.wheelZooms);
    visit("files/recentModels", preferences.recentModels);
    visit("window/geometry", preferences.windowGeometry);
    visit("window/state", preferences.windowState);
}

} // namespace

Preferences Preferences::load() {
    const QSettings settings;
    Preferences preferences;
    forEachKey(preferences, [&]<typename T>(const char* key, T& field) {
        field = settings.value(key, field).template value<T>();
    });
    return preferences;
}

void Preferences::save() const {
    QSettings settings;
    settings.setValue("version", settingsVersion);
    forEachKey(*this, [&](const char* key, const auto& field) { settings.setValue(key, field); });
}

void Preferences::noteOpened(const QString& path) {
    constexpr qsizetype mostRecent = 10;
    recentModels.removeAll(path);
    recentModels.prepend(path);
    recentModels = recentModels.mid(0, mostRecent);
}

} // namespace opscope
