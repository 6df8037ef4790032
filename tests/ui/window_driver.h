#pragma once

#include "tests/support/files.h"
#include "ui/canvas/canvas.h"
#include "ui/inspector/inspection.h"
#include "ui/shell/appearance.h"
#include "ui/shell/main_window.h"
#include "ui/transform/transforms.h"

#include <QApplication>
#include <QLabel>
#include <QMenu>
#include <QPlainTextEdit>
#include <QSettings>
#include <QTest>

namespace opscope::testing {

/// Only a guard against hanging.
constexpr int patience = 60'000;

/// A shown window, worked by mouse and keys. What cannot be done throws, which fails the test.
class WindowDriver {
public:
    /// Keeps the settings in a scratch folder, and empties them.
    static void resetSettings() {
        prepareApplication();
        QSettings::setDefaultFormat(QSettings::IniFormat);
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, scratchName("settings"));
        QSettings().clear();
    }

    explicit WindowDriver(const LayoutEngine::Settings& layout = {}) : window(layout) {
        window.resize(1400, 900);
        window.show();
        activate();
    }

    void activate() {
        window.activateWindow();
        require(QTest::qWaitForWindowActive(&window, patience), "the window is not active");
    }

    static void require(bool condition, const std::string& otherwise) {
        if (!condition)
            throw std::runtime_error(otherwise);
    }

    template <typename Condition>
    static void waitUntil(const Condition& condition) {
        require(QTest::qWaitFor(condition, patience), "waited in vain");
    }

    /// Until no work is left.
    void settle() {
        QCoreApplication::processEvents();
        waitUntil([&] {
            return std::ranges::none_of(session.runners(), &JobRunner::busy) &&
                   std::ranges::none_of(window.inspection().runners(), &JobRunner::busy) &&
                   std::ranges::none_of(window.transforms().runners(),
                                        [](const auto& each) { return each.first->busy(); });
        });
        QCoreApplication::processEvents();
    }

    void open(const QString& path, const QString& query = {}) {
        window.open({path});
        session.query.edit(query);
        settle();
    }

    /// The visible widgets of that name.
    template <typename Widget = QWidget>
    QList<Widget*> all(const QString& name, QWidget* within = nullptr) {
        QList<Widget*> found = (within != nullptr ? within : &window)->findChildren<Widget*>(name);
        found.removeIf([](const QWidget* widget) { return !widget->isVisible(); });
        return found;
    }

    template <typename Widget = QWidget>
    Widget* find(const QString& name, QWidget* within = nullptr) {
        const QList<Widget*> found = all<Widget>(name, within);
        require(!found.isEmpty(), "nothing visible is named " + name.toStdString());
        return found.back();
    }

    QString label(const QString& name, QWidget* within = nullptr) {
        return find<QLabel>(name, within)->text();
    }
    QString queryText() { return find<QPlainTextEdit>("queryEditor")->toPlainText(); }

    void click(QWidget* widget) {
        QTest::mouseClick(widget, Qt::LeftButton);
        settle();
    }

    /// Keys go where a keyboard's would: to an open list, else to the focus.
    void press(const QKeySequence& keys) {
        QTest::keySequence(keyTarget(), keys);
        settle();
    }

    void type(const QString& text) {
        for (const QChar letter : text)
            QTest::keyClicks(keyTarget(), QString(letter));
        settle();
    }

    void trigger(const char* action) {
        window.findChild<QAction*>(action)->trigger();
        settle();
    }

    void answerFileDialog(const QString& path) {
        QWidget* name = find("fileNameEdit");
        QTest::keySequence(name, QKeySequence::SelectAll);
        QTest::keyClicks(name, path);
        QTest::keyClick(name, Qt::Key_Return);
        settle();
        if (window.isVisible())
            activate();
    }

    static void chooseFromMenu(const QString& text) {
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        require(menu != nullptr, "no menu is open");
        const QList<QAction*> actions = menu->actions();
        const auto found = std::ranges::find(actions, text, &QAction::text);
        require(found != actions.end(), "the menu has no " + text.toStdString());
        // That opens a submenu by itself.
        menu->setActiveAction(*found);
        if ((*found)->menu() == nullptr)
            QTest::keyClick(menu, Qt::Key_Return);
    }

    /// A button's menu runs an event loop of its own, from which the entries are chosen.
    void chooseFromButton(QWidget* button, const QStringList& entries) {
        QMetaObject::invokeMethod(
            button, [entries] { std::ranges::for_each(entries, chooseFromMenu); }, Qt::QueuedConnection);
        click(button);
        activate();
    }

    const Scene& scene() const { return *session.view.scene(); }
    const Model& model() const { return *session.model.revision()->model; }

    /// Where the header of an item's box is on the canvas.
    QPoint pointAt(const Item& item) {
        const QRectF card = scene().cardRect(scene().boxOf(item));
        return canvas.camera().toScreen({card.center().x(), card.top() + card::headerHeight / 2}).toPoint();
    }

    void chooseFromContextMenu(const QPoint& at, const QString& text) {
        QContextMenuEvent event(QContextMenuEvent::Mouse, at, canvas.mapToGlobal(at));
        QApplication::sendEvent(&canvas, &event);
        chooseFromMenu(text);
        settle();
    }

    MainWindow window;
    Session& session = window.session();
    Canvas& canvas = window.canvas();

private:
    QWidget* keyTarget() {
        if (QWidget* popup = QApplication::activePopupWidget())
            return popup;
        return window.focusWidget() != nullptr ? window.focusWidget() : &window;
    }
};

} // namespace opscope::testing
