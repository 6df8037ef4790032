#pragma once

#include "ui/render/theme.h"

#include <QIcon>

namespace opscope {

/// Names the application for its settings and gives it its style. Call it once, before the first window.
void prepareApplication();

/// What the desktop asked for when the program started.
const Theme& systemTheme();

/// Colours every widget.
void applyTheme(const Theme& theme);

/// An icon of resources/icons, in the theme's ink.
QIcon themedIcon(const QString& name, const Theme& theme);

} // namespace opscope
