#include "ui/outline/outline_panel.h"

#include <QContextMenuEvent>
#include <QHeaderView>
#include <QMenu>
#include <QScopedValueRollback>

namespace opscope {

OutlinePanel::OutlinePanel(ViewSession& view, GraphSelection& selection)
    : view_(view), selection_(selection) {
    setObjectName("outline");
    setAccessibleName("Outline");
    setFrameShape(QFrame::NoFrame);
    setUniformRowHeights(true);
    setIndentation(14);
    // Scrolling to what is selected would open the groups around it.
    setAutoScroll(false);
    setModel(&selection.graph());
    setSelectionModel(&selection);
    setUpColumns();

    connect(model(), &QAbstractItemModel::modelReset, this, [this] {
        folding_ = {};
        setRowHidden(selection_.graph().valuesRow(), {}, true);
        followFolding();
    });
    connect(&view, &ViewSession::settingsChanged, this, &OutlinePanel::followFolding);
    connect(&selection, &GraphSelection::changed, this, [this] {
        const QModelIndex index = selection_.currentIndex();
        if (isVisible() && index.isValid() && !std::holds_alternative<ValueId>(selection_.currentItem())) {
            const QScopedValueRollback following(isFollowing_, true);
            scrollTo(index);
        }
    });
    connect(this, &QTreeView::expanded, this, [this](const QModelIndex& index) { setFolded(index, false); });
    connect(this, &QTreeView::collapsed, this, [this](const QModelIndex& index) { setFolded(index, true); });
    connect(this, &QTreeView::clicked, this, &OutlinePanel::revealCurrent);
}

void OutlinePanel::setUpColumns() {
    QHeaderView& columns = *header();
    columns.setStretchLastSection(false);
    columns.setSectionsMovable(false);
    columns.setMinimumSectionSize(40);
    columns.setSortIndicatorClearable(true);
    columns.setSortIndicator(-1, Qt::AscendingOrder);
    setSortingEnabled(true);
    setHorizontalScrollMode(ScrollPerPixel);
    columns.resizeSection(GraphModel::DetailColumn, 96);
    for (int column = GraphModel::FirstCostColumn; column < GraphModel::ColumnCount; ++column)
        columns.resizeSection(column, columns.sectionSizeHint(column));
    columns.hideSection(GraphModel::FirstCostColumn + static_cast<int>(Measure::Bytes));
    columns.setContextMenuPolicy(Qt::CustomContextMenu);
    connect(&columns, &QWidget::customContextMenuRequested, this, &OutlinePanel::chooseColumns);
    connect(&selection_.graph(), &GraphModel::costsChanged, viewport(), qOverload<>(&QWidget::update));
}

void OutlinePanel::chooseColumns(const QPoint& inHeader) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (int column = GraphModel::DetailColumn; column < GraphModel::ColumnCount; ++column) {
        QAction* action =
            menu->addAction(model()->headerData(column, Qt::Horizontal, Qt::ToolTipRole).toString());
        action->setCheckable(true);
        action->setChecked(!isColumnHidden(column));
        connect(action, &QAction::toggled, this, [this, column](bool isShown) {
            setColumnHidden(column, !isShown);
            fitNameColumn();
        });
    }
    menu->popup(header()->mapToGlobal(inHeader));
}

/// The names take the room that is left, but in a narrow panel the other columns scroll out of view first.
void OutlinePanel::fitNameColumn() {
    constexpr int narrowest = 150;
    const int others = header()->length() - columnWidth(GraphModel::NameColumn);
    setColumnWidth(GraphModel::NameColumn, std::max(viewport()->width() - others, narrowest));
}

void OutlinePanel::resizeEvent(QResizeEvent* event) {
    QTreeView::resizeEvent(event);
    fitNameColumn();
}

void OutlinePanel::hideEvent(QHideEvent* event) {
    QTreeView::hideEvent(event);
    emit visibilityChanged(false);
}

void OutlinePanel::contextMenuEvent(QContextMenuEvent* event) {
    if (event->reason() == QContextMenuEvent::Mouse)
        selection_.pointAt(selection_.graph().itemAt(indexAt(event->pos())));
    emit menuRequested(event->globalPos());
}

void OutlinePanel::showEvent(QShowEvent* event) {
    QTreeView::showEvent(event);
    emit visibilityChanged(true);
    followFolding();
}

void OutlinePanel::keyPressEvent(QKeyEvent* event) {
    const QModelIndex before = currentIndex();
    QTreeView::keyPressEvent(event);
    if (currentIndex() != before)
        revealCurrent();
}

void OutlinePanel::revealCurrent() {
    view_.reveal({selection_.currentItem()});
}

void OutlinePanel::followFolding() {
    const RevisionPtr& revision = selection_.graph().revision();
    if (!isVisible() || !revision)
        return;
    const QScopedValueRollback following(isFollowing_, true);
    const Folding& folding = view_.settings().folding;
    // With a layout pending, the tree takes each change as a note instead of laying itself out again.
    scheduleDelayedItemsLayout();
    for (const Group& group : revision->outline.groups) {
        // A flat group has no state on the canvas, so it keeps the one that it has here.
        const bool wrapsGraph = revision->outline.wrapsGraph(group.id);
        if (folding[group.id] != Fold::Flat && folding[group.id] != folding_[group.id])
            setExpanded(selection_.graph().indexOf(group.id), folding[group.id] == Fold::Open);
        else if (folding[group.id] == Fold::Flat && wrapsGraph &&
                 group.graph == view_.settings().trail.back())
            expand(selection_.graph().indexOf(group.id));
    }
    folding_ = folding;
}

void OutlinePanel::setFolded(const QModelIndex& index, bool folded) {
    const Item item = selection_.graph().itemAt(index);
    const auto* group = std::get_if<GroupId>(&item);
    if (isFollowing_ || group == nullptr || !selection_.graph().revision()->outline[*group].parent)
        return;
    if ((view_.settings().folding[*group] == Fold::Closed) != folded) {
        view_.toggle(*group);
        view_.reveal({item});
    }
}

} // namespace opscope
