#pragma once

#include "ui/learn/lesson_session.h"
#include "ui/workspace/library.h"

#include <QStackedWidget>

class QLabel;
class QListWidget;
class QToolButton;

namespace opscope {

class LessonText;

/// The list of lessons, or one page of one.
class LearnPanel : public QStackedWidget {
    Q_OBJECT

public:
    LearnPanel(Document& document, LessonSession& lesson, Lessons& lessons, const Library& library);

    /// In this tab, whose model it replaces.
    void start(const LessonFolder& folder);
    /// Opens the first lesson that has an exercise left.
    void resume();
    void follow(const QString& link);
    /// Puts an exercise's first attempt, or its solution, into the editor.
    void offerQuery(const QString& query);
    /// In that one of the lesson's models.
    void showVerdictIn(std::size_t place);

signals:
    /// By the id of its command.
    void actionRequested(const QString& name);
    /// The lesson has put a query into the editor, or emptied it.
    void queryLoaded();
    void lessonChosen(const opscope::LessonFolder& folder);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* buildList();
    QWidget* buildPage();
    void showList();
    void showPage();
    void goOn();
    /// Runs `then` once that one of the lesson's models is in the window.
    void withModel(std::size_t place, const std::function<void()>& then);
    Result<void> run(const QString& scheme, const QString& rest);

    Document& document_;
    LessonSession& lesson_;
    Lessons& lessons_;
    const Library& library_;
    QListWidget* list_ = nullptr;
    LessonText* text_ = nullptr;
    QLabel* title_ = nullptr;
    QLabel* pageNumber_ = nullptr;
    QToolButton* back_ = nullptr;
    QToolButton* next_ = nullptr;
    bool wantsToResume_ = false;
    /// The next answer comes from a link, and is to be brought into view.
    bool revealsAnswer_ = false;
};

} // namespace opscope
