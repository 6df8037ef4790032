#include "ui/outline/outline_panel.h"

#include <QContextMenuEvent>
#include <QHeaderView>
#include <QScopedValueRollback>

namespace opscope {

OutlinePanel::OutlinePanel(ViewSession& view, GraphSelection& selection)
    : view_(view), selection_(selection) {
    setObjectName("outline");
    setAccessibleName("Outline");
    setFrameShape(QFrame::NoFrame);
    setUniformRowHeights(true);
    // Scrolling to what is selected would open the groups around it.
    setAutoScroll(false);
    setModel(&selection.graph());
    setSelectionModel(&selection);
    header()->setStretchLastSection(false);
    header()->setSectionsMovable(false);
    header()->setSectionResizeMode(QHeaderView::Fixed);
    header()->setSectionResizeMode(GraphModel::NameColumn, QHeaderView::Stretch);
    header()->setSortIndicatorClearable(true);
    showCosts(false);
    setSortingEnabled(true);
    connect(&selection.graph(), &GraphModel::costsChanged, viewport(), qOverload<>(&QWidget::update));

    connect(model(), &QAbstractItemModel::modelReset, this, [this] {
        folding_ = {};
        setRowHidden(selection_.graph().valuesRow(), {}, true);
        followFolding();
    });
    connect(&view, &ViewSession::settingsChanged, this, &OutlinePanel::followFolding);
    connect(&selection, &GraphSelection::changed, this, [this] {
        const QModelIndex index = selection_.currentIndex();
        if (isVisible() && index.isValid() &&
            index.parent() != model()->index(selection_.graph().valuesRow(), 0)) {
            const QScopedValueRollback following(isFollowing_, true);
            scrollTo(index);
        }
    });
    connect(this, &QTreeView::expanded, this, [this](const QModelIndex& index) { setFolded(index, false); });
    connect(this, &QTreeView::collapsed, this, [this](const QModelIndex& index) { setFolded(index, true); });
    connect(this, &QTreeView::clicked, this, &OutlinePanel::revealCurrent);
}

void OutlinePanel::showCosts(bool areShown) {
    setHeaderHidden(!areShown);
    setIndentation(areShown ? 10 : 14);
    sortByColumn(-1, Qt::AscendingOrder);
    fitColumns();
    emit costsInView(areShown && isVisible());
}

/// A wider panel has room for the weights' bytes too, and then for more of each formula.
void OutlinePanel::fitColumns() {
    const int roomForNames = 14 * fontMetrics().averageCharWidth() + 50;
    const int narrowest = fontMetrics().horizontalAdvance("999.9 MB") + 10;
    const int room = viewport()->width() - roomForNames;
    const bool showsBytes = room >= 4 * narrowest + 40;
    setColumnHidden(GraphModel::DetailColumn, !isHeaderHidden());
    setColumnWidth(GraphModel::DetailColumn, 112);
    for (const Measure measure : allMeasures) {
        const int column = GraphModel::FirstCostColumn + static_cast<int>(measure);
        const bool mayBeFormula = measure == Measure::MultiplyAdds || measure == Measure::PeakBytes;
        setColumnHidden(column, isHeaderHidden() || (measure == Measure::Bytes && !showsBytes));
        setColumnWidth(column, narrowest + (mayBeFormula ? std::max((room - 4 * narrowest) / 3, 8) : 0));
    }
}

void OutlinePanel::resizeEvent(QResizeEvent* event) {
    QTreeView::resizeEvent(event);
    fitColumns();
}

void OutlinePanel::hideEvent(QHideEvent* event) {
    QTreeView::hideEvent(event);
    emit costsInView(false);
}

void OutlinePanel::contextMenuEvent(QContextMenuEvent* event) {
    if (event->reason() == QContextMenuEvent::Mouse)
        selection_.pointAt(selection_.graph().itemAt(indexAt(event->pos())));
    emit menuRequested(event->globalPos());
}

void OutlinePanel::showEvent(QShowEvent* event) {
    QTreeView::showEvent(event);
    emit costsInView(!isHeaderHidden());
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
    const Folding& folding = view_.folding();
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
    if (isFollowing_ || group == nullptr || !selection_.graph().outlineOf(*group)[*group].parent)
        return;
    if ((view_.folding()[*group] == Fold::Closed) != folded) {
        view_.toggle(*group);
        view_.reveal({item});
    }
}

} // namespace opscope
