#pragma once

#include "core/compose/pattern_draft.h"
#include "ui/document/revisions.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QVBoxLayout;

namespace opscope {

class ClauseCard;
class ConditionRow;

/// The settings of one piece of a pattern: what it is, its label and its guard.
class PieceEditor : public QWidget {
    Q_OBJECT

public:
    explicit PieceEditor(const Revisions& revisions);

    void present(Query& query, const PiecePath& path);
    const Pattern& piece() const { return piece_; }

signals:
    void edited(const QObject* typist);

private:
    void connectInputs();
    void showPiece();
    void showTypes();
    void readGuard(const QObject* typist);
    void readNumber();
    void showFault(const QString& text);

    const Revisions& revisions_;
    Pattern piece_;
    std::vector<std::string> values_;
    QComboBox* kind_;
    QComboBox* count_;
    QComboBox* name_;
    QLineEdit* number_;
    QLineEdit* label_;
    QVBoxLayout* typesPlace_;
    ConditionRow* types_ = nullptr;
    ClauseCard* guard_;
    QLabel* fault_;
};

} // namespace opscope
