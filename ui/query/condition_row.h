#pragma once

#include "core/compose/draft.h"
#include "ui/document/revisions.h"

#include <QWidget>

class QLineEdit;
class QToolButton;

namespace opscope {

class FlowLayout;

/// One condition of a clause, edited without syntax.
class ConditionRow : public QWidget {
    Q_OBJECT

public:
    ConditionRow(Condition condition, Arity arity, const Revisions& revisions);

    const Condition& condition() const { return condition_; }
    /// The first row has no "and" or "or" before it. `hint` is shown while there is no type.
    void setPlace(bool isFirst, bool isOnly, const QString& hint);
    /// For a row of types that is no condition: it can be neither negated nor removed.
    void showTypesAlone(const QString& hint);
    void focusInput();

signals:
    /// `typist` is the text field that was typed in, if one was.
    void edited(const QObject* typist);
    void removeRequested();
    /// By the field that tests for the class.
    void classChosen(const std::string& field);
    /// A lambda, a `def` or a whole call, which the row has not taken.
    void pythonPasted(const QString& python);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QToolButton* addSwitch(const char* name, const QString& purpose, bool Condition::* flag);
    void buildTypes();
    void addChip(const std::string& type);
    void removeChip(std::size_t place);
    void buildField();
    void addValueInput(const QString& hint);
    void refresh();

    Condition condition_;
    const Revisions& revisions_;
    FlowLayout* flow_;
    QToolButton* junction_ = nullptr;
    QToolButton* subject_ = nullptr;
    QToolButton* negation_ = nullptr;
    QToolButton* comparison_ = nullptr;
    QToolButton* remove_ = nullptr;
    QLineEdit* input_ = nullptr;
    std::vector<QToolButton*> chips_;
    bool isOnly_ = false;
    bool isTypesAlone_ = false;
    QString hint_;
};

} // namespace opscope
