#pragma once

#include <QLabel>
#include <QLineEdit>
#include <QRegularExpressionValidator>
#include <QStyle>
#include <QToolButton>

/// Small widgets that the style sheet knows by their "look".
namespace opscope {

inline void setLook(QWidget* widget, const char* look) {
    if (widget->property("look").toString() == look)
        return;
    widget->setProperty("look", look);
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
}

/// Its text is never taken for markup.
inline QLabel* makeLabel(const char* look, const QString& text = {}) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setProperty("look", look);
    return label;
}

/// `name` is for tests and `purpose` for the tooltip and screen readers.
inline QToolButton* makeButton(const char* look, const char* name, const QString& text,
                               const QString& purpose) {
    auto* button = new QToolButton;
    button->setProperty("look", look);
    button->setObjectName(name);
    button->setText(text);
    button->setToolTip(purpose);
    button->setAccessibleName(purpose);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

/// For a label or a node's name in a pattern.
inline QLineEdit* makeNameInput(const char* name, const QString& purpose) {
    auto* input = new QLineEdit;
    input->setObjectName(name);
    input->setProperty("look", "value");
    input->setToolTip(purpose);
    input->setAccessibleName(purpose);
    input->setValidator(
        new QRegularExpressionValidator(QRegularExpression("([A-Za-z_][A-Za-z_0-9]*)?"), input));
    input->setFixedWidth(64);
    return input;
}

/// For a widget that may be in the middle of sending a signal.
inline void discard(QWidget* widget) {
    widget->hide();
    widget->deleteLater();
}

/// In a button or menu, an ampersand would mark a shortcut.
inline QString withoutMnemonic(QString text) {
    return text.replace('&', "&&");
}

} // namespace opscope
