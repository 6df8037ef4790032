#include "ui/canvas/history_commands.h"

#include "ui/shell/shell.h"

#include <QAction>
#include <QApplication>
#include <QMouseEvent>

namespace opscope {
namespace {

/// Takes the mouse's side buttons anywhere in a window, since most widgets would swallow them.
class SideButtons : public QObject {
public:
    explicit SideButtons(Shell& shell) : QObject(&shell), shell_(shell) { qApp->installEventFilter(this); }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        const bool isPress =
            event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseButtonDblClick;
        if ((!isPress && event->type() != QEvent::MouseButtonRelease) || !watched->isWidgetType() ||
            static_cast<QWidget*>(watched)->window() != &shell_)
            return false;
        const Qt::MouseButton button = static_cast<QMouseEvent*>(event)->button();
        if (button != Qt::BackButton && button != Qt::ForwardButton)
            return false;
        if (isPress)
            shell_.commands().action(button == Qt::BackButton ? "back" : "forward").trigger();
        return true;
    }

private:
    Shell& shell_;
};

} // namespace

void addHistoryCommands(Shell& shell) {
    Commands& commands = shell.commands();
    const Section section = commands.section("&View", -1);
    commands.add(section, {"back", "&Back", "Alt+Left; Back", "Go back to where you were",
                           [](Document& document) { return document.history.canGoBack(); },
                           [](Document& document) { document.history.goBack(); }});
    commands.add(section, {"forward", "Fo&rward", "Alt+Right; Forward", "Go to where you came back from",
                           [](Document& document) { return document.history.canGoForward(); },
                           [](Document& document) { document.history.goForward(); }});
    new SideButtons(shell);
}

} // namespace opscope
