#pragma once

#include "ui/render/document.h"
#include "ui/render/theme.h"

#include <QUrl>

namespace opscope {

/// What the inspector says of an item, or without one of the model, as Qt's rich text. All names are escaped.
QString inspectorPage(const Document& document, const Item& item, const Theme& theme);

/// What a link on such a page leads to. A graph is its outermost group.
Item linkTarget(const QUrl& link);

} // namespace opscope
