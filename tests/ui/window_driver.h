#pragma once

#include "tests/support/files.h"
#include "ui/canvas/canvas.h"
#include "ui/export/exporter.h"
#include "ui/shell/shell.h"
#include "ui/shell/tabs.h"
#include "ui/workspace/appearance.h"

#include <QApplication>
#include <QDir>
#include <QLabel>
#include <QMenu>
#include <QPlainTextEdit>
#include <QSettings>
#include <QTest>
#include <QTimer>

namespace opscope::testing {

/// Only a guard against hanging.
constexpr int patience = 60'000;

/// A shown window, worked by mouse and keys. What cannot be done throws, which fails the test.
class WindowDriver {
public:
    /// Keeps the settings and unsaved work in scratch folders, and empties them.
    static void resetSettings() {
        prepareApplication();
        QSettings::setDefaultFormat(QSettings::IniFormat);
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, scratchName("settings"));
        QSettings().clear();
        // Most tests are about single nodes.
        QSettings().setValue("view/opensOnOverview", false);
        for (const char* folder : {"recovery", "kept"})
            QDir(scratchName(folder)).removeRecursively();
    }

    explicit WindowDriver(const LayoutEngine::Settings& layout = {}, const char* recoveryFolder = "recovery")
        : workspace({layout, scratchFile(recoveryFolder), scratchFile("kept")}) {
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
            const QList<Document*> documents = workspace.findChildren<Document*>();
            return std::ranges::none_of(documents,
                                        [](const Document* each) { return each->activities.isBusy(); }) &&
                   !workspace.library.jobs().busy() && !workspace.lessons.jobs().busy() &&
                   std::ranges::none_of(window.findChildren<JobRunner*>(), &JobRunner::busy) &&
                   std::ranges::none_of(window.findChildren<QTimer*>("typingRest"), &QTimer::isActive);
        });
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        QCoreApplication::processEvents();
    }

    /// In a tab of its own, unless the one in front is blank.
    void open(const QString& path, const QString& query = {}) {
        window.open({path});
        document().query.edit(query);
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
        window.commands().action(action).trigger();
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
        const auto found = std::ranges::find(
            actions, text, [](const QAction* action) { return action->text().remove('&'); });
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

    Document& document() const { return window.document(); }
    Canvas& canvas() const { return document().part<Canvas>(); }
    Exporter& exporter() const { return document().part<Exporter>(); }
    const Camera& camera() const { return document().navigator.camera(); }
    const Scene& scene() const { return *document().view.scene(); }
    const Model& model() const { return *document().revisions.model(); }

    /// Where the header of an item's box is on the canvas.
    QPoint pointAt(const Item& item) {
        const QRectF card = scene().cardRect(scene().boxOf(item));
        return camera().toScreen({card.center().x(), card.top() + card::headerHeight / 2}).toPoint();
    }

    static void rightClick(QWidget* widget, const QPoint& at) {
        QContextMenuEvent event(QContextMenuEvent::Mouse, at, widget->mapToGlobal(at));
        QApplication::sendEvent(widget, &event);
    }

    void chooseFromContextMenu(const QPoint& at, const QString& text) {
        rightClick(&canvas(), at);
        chooseFromMenu(text);
        settle();
    }

    Workspace workspace;
    Shell window{workspace, allFeatures()};

private:
    QWidget* keyTarget() {
        if (QWidget* popup = QApplication::activePopupWidget())
            return popup;
        return window.focusWidget() != nullptr ? window.focusWidget() : &window;
    }
};

} // namespace opscope::testing
