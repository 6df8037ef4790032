#include "ui/widgets/suggester.h"

#include <QAbstractItemView>
#include <QKeyEvent>
#include <QPainter>
#include <QStandardItemModel>
#include <QStyledItemDelegate>

namespace opscope {
namespace {

constexpr int noteRole = Qt::UserRole + 1;
constexpr int rowHeight = 24;
constexpr int inset = 8;

class SuggestionDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {0, rowHeight};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const bool current = option.state.testFlag(QStyle::State_Selected);
        if (current || option.state.testFlag(QStyle::State_MouseOver))
            painter->fillRect(option.rect,
                              option.palette.color(QPalette::Active,
                                                   current ? QPalette::Highlight : QPalette::AlternateBase));
        const QRect room = option.rect.adjusted(inset, 0, -inset, 0);
        const QFontMetrics& metrics = option.fontMetrics;
        const QString note = index.data(noteRole).toString();
        const QString text = metrics.elidedText(
            index.data().toString(), Qt::ElideLeft,
            room.width() - std::min(metrics.horizontalAdvance(note), room.width() / 3) - inset);
        painter->setPen(
            option.palette.color(QPalette::Active, current ? QPalette::HighlightedText : QPalette::Text));
        painter->drawText(room, Qt::AlignVCenter | Qt::AlignLeft, text);
        painter->setPen(option.palette.color(QPalette::Active, QPalette::PlaceholderText));
        painter->drawText(
            room, Qt::AlignVCenter | Qt::AlignRight,
            metrics.elidedText(note, Qt::ElideRight, room.width() - metrics.horizontalAdvance(text) - inset));
    }
};

} // namespace

Suggester::Suggester(QWidget* field) : QCompleter(field), entries_(new QStandardItemModel(this)) {
    setModel(entries_);
    setWidget(field);
    setCompletionMode(UnfilteredPopupCompletion);
    setMaxVisibleItems(12);
    popup()->setItemDelegate(new SuggestionDelegate(popup()));
    popup()->setMouseTracking(true);
    connect(this, qOverload<const QModelIndex&>(&QCompleter::activated), this,
            [this](const QModelIndex& index) {
                if (index.isValid())
                    emit picked(index.row(), index.data().toString());
            });
}

void Suggester::offer(const std::vector<Entry>& entries, const QRect& rect, bool preselect) {
    if (entries.empty()) {
        dismiss();
        return;
    }
    QList<QStandardItem*> items;
    for (const Entry& entry : entries) {
        items.push_back(new QStandardItem(entry.text));
        items.back()->setData(entry.note, noteRole);
    }
    entries_->clear();
    entries_->appendColumn(items);
    complete(rect);
    popup()->setCurrentIndex(preselect ? completionModel()->index(0, 0) : QModelIndex());
    if (!preselect)
        popup()->clearSelection();
}

void Suggester::dismiss() {
    popup()->hide();
}

bool Suggester::isOpen() const {
    return popup()->isVisible();
}

bool Suggester::eventFilter(QObject* watched, QEvent* event) {
    // QCompleter would give these keys to the field first, and take the suggestion only if that ignores them.
    if (event->type() == QEvent::KeyPress && watched == popup()) {
        const int key = static_cast<QKeyEvent*>(event)->key();
        const QModelIndex current = popup()->currentIndex();
        if (current.isValid() && (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Tab)) {
            dismiss();
            emit picked(current.row(), current.data().toString());
            return true;
        }
        if (key == Qt::Key_Escape) {
            dismiss();
            return true;
        }
    }
    return QCompleter::eventFilter(watched, event);
}

} // namespace opscope
