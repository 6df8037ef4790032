#include "ui/workspace/appearance.h"

#include <QApplication>
#include <QFile>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace opscope {
namespace {

QByteArray resource(const QString& path) {
    QFile file(":/" + path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QPalette paletteOf(const Theme& theme) {
    QPalette palette(theme.isDark ? theme.pill : theme.card, theme.chrome);
    const QColor faint = mixed(theme.mutedText, theme.chrome, 0.55);
    for (const QPalette::ColorRole role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, faint);
    }
    palette.setColor(QPalette::Base, theme.card);
    palette.setColor(QPalette::AlternateBase, theme.chrome);
    palette.setColor(QPalette::ToolTipBase, theme.card);
    palette.setColor(QPalette::PlaceholderText, mixed(theme.mutedText, theme.card, 0.85));
    palette.setColor(QPalette::Highlight, mixed(theme.accent, theme.card, theme.isDark ? 0.36 : 0.24));
    palette.setColor(QPalette::HighlightedText, theme.text);
    palette.setColor(QPalette::Link, theme.accent);
    return palette;
}

QString styleSheetOf(const Theme& theme) {
    // A name comes before the names that it starts with.
    const std::vector<std::pair<QString, QColor>> colors{
        {"accentTint", mixed(theme.accent, theme.card, theme.isDark ? 0.24 : 0.14)},
        {"errorTint", mixed(theme.error, theme.card, 0.14)},
        {"warningTint", mixed(theme.relay, theme.card, 0.15)},
        {"hover", mixed(theme.text, theme.chrome, 0.09)},
        {"canvas", theme.canvas},
        {"chrome", theme.chrome},
        {"card", theme.card},
        {"border", theme.border},
        {"text", theme.text},
        {"mutedText", theme.mutedText},
        {"accent", theme.accent},
        {"error", theme.error},
        {"warning", theme.warning},
        {"start", theme.start},
        {"relay", theme.relay},
        {"end", theme.end},
        {"badgeText", theme.badgeText},
    };
    QString sheet = QString::fromUtf8(resource("style.qss"));
    for (const auto& [name, color] : colors)
        sheet.replace("@" + name, color.name());
    return sheet;
}

QPixmap rendered(const QByteArray& svg, int side) {
    QPixmap pixmap(side, side);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    QSvgRenderer(svg).render(&painter);
    return pixmap;
}

} // namespace

void prepareApplication() {
    QApplication::setOrganizationName("Opscope");
    QApplication::setApplicationName("Opscope");
    QApplication::setDesktopFileName("opscope");
    QApplication::setApplicationVersion(OPSCOPE_VERSION);
    systemTheme();
    QApplication::setStyle("Fusion");
    constexpr int iconSide = 192;
    QApplication::setWindowIcon(rendered(resource("icons/opscope.svg"), iconSide));
}

const Theme& systemTheme() {
    static const bool isDark = QApplication::palette().color(QPalette::Window).lightnessF() < 0.5F;
    return isDark ? Theme::dark() : Theme::light();
}

void applyTheme(const Theme& theme) {
    QApplication::setPalette(paletteOf(theme));
    qApp->setStyleSheet(styleSheetOf(theme));
}

QIcon themedIcon(const QString& name, const Theme& theme) {
    const QByteArray svg = resource("icons/" + name + ".svg");
    QIcon icon;
    for (const auto& [mode, share] : {std::pair(QIcon::Normal, 0.82), {QIcon::Disabled, 0.28}}) {
        const QByteArray inked =
            QByteArray(svg).replace("currentColor", mixed(theme.text, theme.chrome, share).name().toLatin1());
        for (const int side : {18, 36, 54})
            icon.addPixmap(rendered(inked, side), mode);
    }
    return icon;
}

} // namespace opscope
