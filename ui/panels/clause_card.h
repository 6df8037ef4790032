#pragma once

#include "core/query/draft.h"
#include "ui/session/query_session.h"

#include <QFrame>

class QLabel;
class QVBoxLayout;

namespace opscope {

class ConditionRow;

/// The conditions of Start, Relay, End or Via, under a title with the number of nodes that they accept.
class ClauseCard : public QFrame {
    Q_OBJECT

public:
    ClauseCard(Clause clause, const ModelSession& model);

    Conditions conditions() const;
    void setConditions(const Conditions& conditions);
    void setAcceptedCount(std::optional<std::size_t> count);

signals:
    void edited(const QObject* typist);

private:
    ConditionRow* addRow(const Condition& condition);
    void dropRow(ConditionRow* row);
    void addChosen(const Condition& condition);
    /// There is always a row to add a type to.
    void settleRows();

    Clause clause_;
    const ModelSession& model_;
    QLabel* count_;
    QVBoxLayout* layout_;
    std::vector<ConditionRow*> rows_;
};

} // namespace opscope
