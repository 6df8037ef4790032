#pragma once

#include "core/compose/pattern_draft.h"
#include "ui/query/query_form.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QSpinBox;
class QToolButton;
class QTreeWidget;
class QTreeWidgetItem;

namespace opscope {

class ClauseCard;
class PatternSketch;
class PieceEditor;

/// A `find` or a `repeat`, built by clicking: a drawing, a tree of pieces, and the settings of one of them.
class TreeForm : public QueryForm {
    Q_OBJECT

public:
    TreeForm(QuerySession& query, const Revisions& revisions, const ViewSession& view, QueryKind kind);

private:
    std::string text() const override;
    void present(const Query* query, bool afresh) override;
    QLayout* buildEdits();
    void buildFindOptions();
    void buildRepeatOptions();
    void select(PiecePath path);
    /// After any change to the draft.
    void changed(const QObject* typist);
    void showTree();
    void addItems(QTreeWidgetItem& parent, PiecePath path, const std::vector<std::string>& labels);
    void showChoice();
    void showOptions();
    void showRepeatOptions(RepeatQuery& repeat);

    const ViewSession& view_;
    Query draft_;
    PiecePath chosen_;
    PatternSketch* sketch_;
    QTreeWidget* tree_;
    PieceEditor* editor_;
    std::vector<std::pair<QToolButton*, PieceEdit>> edits_;
    /// Those of the other kind are null.
    ClauseCard* where_ = nullptr;
    QLabel* whereFault_ = nullptr;
    QCheckBox* contained_ = nullptr;
    QCheckBox* greedy_ = nullptr;
    QComboBox* next_ = nullptr;
    QSpinBox* fewest_ = nullptr;
    QCheckBox* first_ = nullptr;
    QWidget* same_ = nullptr;
};

} // namespace opscope
