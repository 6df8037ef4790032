#pragma once

#include "ui/learn/lesson_session.h"

#include <QFrame>

class QLabel;
class QToolButton;

namespace opscope {

class LessonText;

/// Beneath the canvas in presentation mode, where the panels are hidden: the page of the lesson that is open.
class LessonStrip : public QFrame {
    Q_OBJECT

public:
    explicit LessonStrip(Document& document);

    void setPresenting(bool isPresenting);

private:
    void build();
    void turn(int by);
    void showPage();

    Document& document_;
    LessonSession& lesson_;
    LessonText* text_ = nullptr;
    QLabel* pageNumber_ = nullptr;
    QToolButton* back_ = nullptr;
    QToolButton* next_ = nullptr;
    bool isPresenting_ = false;
};

} // namespace opscope
