#pragma once

#include "ui/models/graph_selection.h"
#include "ui/session/lesson_session.h"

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
    /// Opens a model, and calls back if it does open.
    using ModelOpener = std::function<void(const QString& path, std::function<void()> whenOpen)>;

    LearnPanel(Session& session, GraphSelection& selection, ModelOpener openModel);

    LessonSession& lessons() { return lessons_; }
    /// Opens the first lesson that has an exercise left.
    void resume();
    void follow(const QString& link);

signals:
    /// By the name of its action in the menus.
    void actionRequested(const QString& name);
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* buildList();
    QWidget* buildPage();
    void showList();
    void showPage();
    void start(const LessonFolder& folder);
    void goOn();
    /// Runs `then` once that one of the lesson's models is in the window.
    void withModel(std::size_t place, const std::function<void()>& then);
    Result<void> run(const QString& scheme, const QString& rest);

    Session& session_;
    GraphSelection& selection_;
    ModelOpener openModel_;
    LessonSession lessons_{session_};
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
