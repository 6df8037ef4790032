#pragma once

#include "core/compose/draft.h"
#include "ui/document/revisions.h"
#include "ui/query/condition_menu.h"

#include <QFrame>

class QHBoxLayout;
class QLabel;
class QVBoxLayout;

namespace opscope {

class ConditionRow;
class QueryForm;

/// The conditions of one clause, under a title with the number of nodes that they accept.
class ClauseCard : public QFrame {
    Q_OBJECT

public:
    struct Wording {
        QString title;
        QString meaning;
        /// Shown in a blank row of types. Without one, a card with no condition has no row.
        QString hint;
    };

    ClauseCard(const Wording& wording, Arity arity, const Revisions& revisions);

    Conditions conditions() const;
    /// Empty if no row is finished.
    std::string text() const { return predicateText(conditions(), arity_, lets()); }
    /// Nothing if no row is finished; an error if an expression row cannot be read.
    Result<std::optional<Expr>> predicate() const;
    /// Unless `afresh`, rows that say this already are left as they are.
    void setConditions(const Conditions& conditions, bool afresh);
    void setContext(ConditionContext context) { context_ = std::move(context); }
    /// In place of the title, and after the button that adds a condition.
    void setHeader(QWidget* title, QWidget* last);
    /// Before the button that adds a condition.
    void addToHeader(QWidget* widget);
    void setRowsHidden(bool areHidden);
    void setAcceptedCount(std::optional<std::size_t> count);

signals:
    void edited(const QObject* typist);

private:
    /// Null until the card is in one.
    QueryForm* form() const;
    std::span<const Let> lets() const;
    ConditionRow* addRow(const Condition& condition);
    void addClass(const ConditionRow* row, const std::string& field);
    void takePasted(const QString& python);
    void dropRow(ConditionRow* row);
    void addChosen(const Condition& condition);
    /// With a hint, there is always a row to add a type to.
    void settleRows();

    Arity arity_;
    QString hint_;
    ConditionContext context_;
    const Revisions& revisions_;
    QLabel* count_;
    QHBoxLayout* header_;
    QVBoxLayout* layout_;
    std::vector<ConditionRow*> rows_;
};

} // namespace opscope
