#pragma once

#include "ui/document/graph_selection.h"
#include "ui/inspector/inspection.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QToolButton;
class QTreeWidget;

namespace opscope {

/// Parameters, bytes and multiply-adds of the model, the selection or the match, in all and by operator type.
class CostsPanel : public QWidget {
    Q_OBJECT

public:
    enum class Scope : std::uint8_t { Model, Selection, Match };

    CostsPanel(MatchSession& match, ViewSession& view, GraphSelection& selection, Inspection& inspection);

    void setScope(Scope scope);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeScopeRow();
    QLayout* makeTiles();
    /// Nothing where the scope is empty.
    std::optional<Breakdown> breakDown(const Costs& costs) const;
    void refresh();
    void showFormulas(const Totals& totals);
    void explainGaps(const Totals& totals);
    void fillTable(const Breakdown& breakdown);

    MatchSession& match_;
    ViewSession& view_;
    GraphSelection& selection_;
    Inspection& inspection_;
    Scope scope_ = Scope::Model;
    /// The first node whose multiply-adds are unknown.
    NodeId firstGap_;

    std::array<QToolButton*, 3> scopes_{};
    /// By Measure.
    std::array<QToolButton*, 3> tiles_{};
    std::array<QLabel*, 3> amounts_{};
    QCheckBox* colours_;
    /// The peak, and what is too long for a tile.
    QLabel* formulas_;
    QLabel* notice_;
    QToolButton* showGap_;
    QTreeWidget* table_;
};

} // namespace opscope
