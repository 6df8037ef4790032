#include "ui/widgets/flow_layout.h"

#include <QWidget>

#include <algorithm>

namespace opscope {
namespace {

constexpr int gap = 4;
constexpr int lineHeight = 24;

} // namespace

FlowLayout::FlowLayout(QWidget* parent) : QLayout(parent) {
    setContentsMargins({});
}

void FlowLayout::insertWidget(int index, QWidget* widget) {
    addWidget(widget);
    std::rotate(items_.begin() + index, items_.end() - 1, items_.end());
}

QLayoutItem* FlowLayout::itemAt(int index) const {
    return index >= 0 && index < count() ? items_[static_cast<std::size_t>(index)].get() : nullptr;
}

QLayoutItem* FlowLayout::takeAt(int index) {
    if (itemAt(index) == nullptr)
        return nullptr;
    QLayoutItem* item = items_[static_cast<std::size_t>(index)].release();
    items_.erase(items_.begin() + index);
    invalidate();
    return item;
}

QSize FlowLayout::minimumSize() const {
    return {4 * lineHeight, lineHeight};
}

void FlowLayout::setGeometry(const QRect& rect) {
    QLayout::setGeometry(rect);
    arrange(rect, true);
}

int FlowLayout::arrange(const QRect& rect, bool move) const {
    QPoint at;
    for (const auto& item : items_) {
        if (item->isEmpty())
            continue;
        const bool expands = item->expandingDirections().testFlag(Qt::Horizontal);
        const int wanted = std::min((expands ? item->minimumSize() : item->sizeHint()).width(), rect.width());
        if (at.x() > 0 && at.x() + wanted > rect.width())
            at = {0, at.y() + lineHeight + gap};
        const int width = expands ? rect.width() - at.x() : wanted;
        if (move)
            item->widget()->setGeometry({rect.topLeft() + at, QSize(width, lineHeight)});
        at.rx() += width + gap;
    }
    return at.y() + lineHeight;
}

} // namespace opscope
