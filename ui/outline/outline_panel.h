#pragma once

#include "ui/document/graph_selection.h"
#include "ui/document/view_session.h"

#include <QTreeView>

namespace opscope {

/// The groups as a tree, open where the canvas has them open. Opening or closing one here
/// does so there.
class OutlinePanel : public QTreeView {
    Q_OBJECT

public:
    OutlinePanel(ViewSession& view, GraphSelection& selection);

    /// Columns of costs, which sort, in place of the operators' types.
    void showCosts(bool areShown);

signals:
    void menuRequested(const QPoint& onScreen);
    void costsInView(bool areInView);

protected:
    void contextMenuEvent(QContextMenuEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fitColumns();
    void followFolding();
    void setFolded(const QModelIndex& index, bool folded);
    void revealCurrent();

    ViewSession& view_;
    GraphSelection& selection_;
    /// The tree is being moved by the program, so the canvas is not to follow.
    bool isFollowing_ = false;
    /// What the tree last took over.
    Folding folding_;
};

} // namespace opscope
