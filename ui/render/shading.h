#pragma once

#include <QColor>
#include <QString>

#include <functional>
#include <vector>

namespace opscope {

class Scene;
struct Theme;

/// Colours by a quantity, in place of those by operator family.
struct Shading {
    /// Levels run from 0 to 1, but for these.
    static constexpr double nothing = -1;
    static constexpr double unknown = -2;

    struct Box {
        double level = nothing;
        QString label;
    };

    std::vector<Box> boxes;
    QString title;
    /// The quantities at the levels 0 and 1.
    QString least;
    QString most;
};

using Shader = std::function<Shading(const Scene&)>;

/// The further from the canvas in lightness, the higher the level, so the order needs no colour vision.
QColor shadeColor(double level, const Theme& theme);

/// Black or white.
QColor textColorOn(const QColor& ground);

} // namespace opscope
