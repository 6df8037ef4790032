#pragma once

#include "ui/models/graph_selection.h"
#include "ui/session/session.h"

#include <QTreeView>

namespace opscope {

/// The groups as a tree, open where the canvas has them open. Opening or closing one here does so there.
class OutlinePanel : public QTreeView {
    Q_OBJECT

public:
    OutlinePanel(Session& session, GraphSelection& selection);

protected:
    void showEvent(QShowEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void followFolding();
    void setFolded(const QModelIndex& index, bool folded);
    void revealCurrent();

    Session& session_;
    GraphSelection& selection_;
    /// The tree is being moved by the program, so the canvas is not to follow.
    bool isFollowing_ = false;
    /// What the tree last took over.
    Folding folding_;
};

} // namespace opscope
