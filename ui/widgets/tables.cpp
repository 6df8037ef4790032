#include "ui/widgets/tables.h"

#include "ui/render/theme.h"

#include <QHeaderView>
#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTableView>

namespace opscope {
namespace {

class EntryDelegate : public QStyledItemDelegate {
public:
    explicit EntryDelegate(QListWidget* list) : QStyledItemDelegate(list), list_(list) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const int detail = index.data(DetailRole).toString().isEmpty() ? 0 : option.fontMetrics.height() + 1;
        return {1, titleRect(option, index).height() + detail + margins.top() + margins.bottom()};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const QPalette& palette = option.palette;
        const QColor muted = palette.color(QPalette::PlaceholderText);
        const QColor ink = index.data(IsFaintRole).toBool() ? muted : palette.color(QPalette::Text);
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected) || option.state.testFlag(QStyle::State_MouseOver))
            painter->fillRect(option.rect,
                              mixed(palette.color(QPalette::Link), palette.color(QPalette::Base),
                                    option.state.testFlag(QStyle::State_Selected) ? 0.18 : 0.06));
        const QRect inside = option.rect.marginsRemoved(margins);
        painter->setPen(ink);
        painter->drawText(titleRect(option, index).translated(inside.topLeft()), Qt::TextWordWrap,
                          index.data().toString());
        painter->drawText(inside, Qt::AlignRight | Qt::AlignTop, index.data(TallyRole).toString());
        painter->setPen(muted);
        painter->drawText(inside, Qt::AlignBottom,
                          option.fontMetrics.elidedText(index.data(DetailRole).toString(),
                                                        list_->textElideMode(), inside.width()));
        painter->restore();
    }

private:
    static constexpr QMargins margins{10, 5, 10, 5};

    QRect titleRect(const QStyleOptionViewItem& option, const QModelIndex& index) const {
        const QString tally = index.data(TallyRole).toString();
        const int width = list_->viewport()->width() - margins.left() - margins.right() -
                          (tally.isEmpty() ? 0 : option.fontMetrics.horizontalAdvance(tally) + 10);
        return {0, 0, width,
                option.fontMetrics.boundingRect({0, 0, width, 0}, Qt::TextWordWrap, index.data().toString())
                    .height()};
    }

    QListWidget* list_;
};

} // namespace

QTableView* makeTable(const char* name, const QString& purpose, QAbstractItemModel& model) {
    auto* table = new QTableView;
    table->setObjectName(name);
    table->setAccessibleName(purpose);
    table->setModel(&model);
    table->setFrameShape(QFrame::NoFrame);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 7);
    QHeaderView& header = *table->horizontalHeader();
    header.setStretchLastSection(true);
    header.setHighlightSections(false);
    header.setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    // Measuring every row would take longer than the query.
    constexpr int rowsMeasured = 40;
    header.setResizeContentsPrecision(rowsMeasured);
    header.setSectionResizeMode(QHeaderView::ResizeToContents);
    header.setMinimumSectionSize(32);
    return table;
}

QListWidget* makeEntryList(const char* name, const QString& purpose) {
    auto* list = new QListWidget;
    list->setObjectName(name);
    list->setAccessibleName(purpose);
    list->setFrameShape(QFrame::NoFrame);
    list->setItemDelegate(new EntryDelegate(list));
    list->setResizeMode(QListView::Adjust);
    list->setWordWrap(true);
    list->setTextElideMode(Qt::ElideMiddle);
    list->setMouseTracking(true);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    return list;
}

} // namespace opscope
