#include "ui/render/theme.h"

#include <algorithm>

namespace opscope {
namespace {

/// In the dark, these give text a contrast of 4.5 on all that it is written on.
double dimmedShareOf(const QColor& color, const Theme& theme) {
    if (color == theme.text)
        return theme.isDark ? 0.64 : 0.52;
    if (color == theme.mutedText)
        return theme.isDark ? 0.87 : 0.64;
    if (color == theme.accent)
        return theme.isDark ? 0.93 : 0.6;
    // The titles of operators are white.
    if (theme.isDark && color == Qt::white)
        return 0.7;
    return theme.isDark ? 0.46 : 0.4;
}

} // namespace

const Theme& Theme::light() {
    static const Theme theme{
        .isDark = false,
        .canvas = QRgb{0xfafbfc},
        .chrome = QRgb{0xf1f3f6},
        .card = QRgb{0xffffff},
        .border = QRgb{0xcdd2da},
        .text = QRgb{0x1d232b},
        .mutedText = QRgb{0x646e7c},
        .wire = QRgb{0x6f7987},
        .groupFill = QRgb{0xe6ecf5},
        .groupBorder = QRgb{0x93a3bb},
        .pill = QRgb{0xe8eaee},
        .accent = QRgb{0x2670e0},
        .error = QRgb{0xc62f2f},
        .warning = QRgb{0x9a6400},
        .start = QRgb{0x00906a},
        .relay = QRgb{0xd97a00},
        .end = QRgb{0xbf3a8e},
        .badgeText = QRgb{0xffffff},
        .families = {QRgb{0x3461a8}, QRgb{0xa8453a}, QRgb{0x23767a}, QRgb{0x4c7a35}, QRgb{0x424b5a},
                     QRgb{0x86683f}, QRgb{0x737c89}, QRgb{0x744da3}, QRgb{0x4d4fb0}, QRgb{0x2b3038}},
        .palette = {QRgb{0x442ec5}, QRgb{0x0e8fa9}, QRgb{0xcc3383}, QRgb{0x5d9245}, QRgb{0x3662d3},
                    QRgb{0x854916}, QRgb{0x85810d}, QRgb{0x4a5760}},
    };
    return theme;
}

const Theme& Theme::dark() {
    static const Theme theme{
        .isDark = true,
        .canvas = QRgb{0x16191e},
        .chrome = QRgb{0x1f232a},
        .card = QRgb{0x292e37},
        .border = QRgb{0x414855},
        .text = QRgb{0xe3e7ed},
        .mutedText = QRgb{0x9ba5b3},
        .wire = QRgb{0x8791a0},
        .groupFill = QRgb{0x273142},
        .groupBorder = QRgb{0x586b88},
        .pill = QRgb{0x333944},
        .accent = QRgb{0x5b9cff},
        .error = QRgb{0xf67068},
        .warning = QRgb{0xe3b341},
        .start = QRgb{0x2fcf9e},
        .relay = QRgb{0xfaae37},
        .end = QRgb{0xf67acb},
        .badgeText = QRgb{0x14171b},
        .families = {QRgb{0x3c6cb8}, QRgb{0xb04e43}, QRgb{0x278085}, QRgb{0x53833b}, QRgb{0x556074},
                     QRgb{0x8e7046}, QRgb{0x646c79}, QRgb{0x7f58b0}, QRgb{0x5a5cc0}, QRgb{0x474d58}},
        .palette = {QRgb{0xbb9aff}, QRgb{0x2fb3d2}, QRgb{0xf0769d}, QRgb{0x8bce55}, QRgb{0x5d86fb},
                    QRgb{0xdaa67a}, QRgb{0xdcd945}, QRgb{0xbac8d4}},
    };
    return theme;
}

const Theme& Theme::grey() {
    static const Theme theme = [] {
        const auto level = [](int grey) { return QColor(grey, grey, grey); };
        Theme greyed = light();
        for (QColor* color :
             {&greyed.canvas, &greyed.chrome, &greyed.border, &greyed.text, &greyed.mutedText, &greyed.wire,
              &greyed.groupFill, &greyed.groupBorder, &greyed.pill, &greyed.accent, &greyed.warning})
            *color = level(qGray(color->rgb()));
        // Headers are lighter than any ring, so that a match stands out.
        greyed.families.fill(level(122));
        greyed.palette.fill(level(70));
        greyed.start = level(0);
        greyed.relay = level(52);
        greyed.end = level(88);
        greyed.error = level(150);
        return greyed;
    }();
    return theme;
}

QColor Theme::colorOf(Ink ink) const {
    switch (ink) {
    case Ink::Start: return start;
    case Ink::End: return end;
    case Ink::Fault: return error;
    case Ink::None:
    case Ink::Relay: return relay;
    default: return palette[static_cast<std::size_t>(ink) - static_cast<std::size_t>(Ink::Palette)];
    }
}

QColor Theme::dimmed(const QColor& color) const {
    return mixed(color, canvas, dimmedShareOf(color, *this));
}

QColor Theme::setAside(const QColor& color) const {
    return mixed(color, canvas, std::min(dimmedShareOf(color, *this) + (isDark ? 0.16 : 0.22), 1.0));
}

QColor mixed(const QColor& color, const QColor& ground, double share) {
    const auto channel = [share](int of, int under) { return qRound(of * share + under * (1 - share)); };
    return {channel(color.red(), ground.red()), channel(color.green(), ground.green()),
            channel(color.blue(), ground.blue())};
}

} // namespace opscope
