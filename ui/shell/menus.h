#pragma once

#include "ui/shell/preferences.h"

#include <QKeySequence>
#include <QObject>

#include <functional>
#include <map>

class QAction;
class QMenu;

namespace opscope {

class ExportDialog;
class MainWindow;
struct Session;

/// The window's actions, in its menu bar and tool bar.
class Menus : public QObject {
    Q_OBJECT

public:
    explicit Menus(MainWindow& window);
    ~Menus() override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// What an action needs in order to be enabled.
    enum class Need : std::uint8_t {
        Nothing,
        Model,
        Picture,
        Matches,
        Query,
        FreePin,
        Node,
        Selection,
        Steps
    };

    struct Command {
        /// The action's object name, and that of its icon if it has one.
        const char* name;
        QString text;
        QKeySequence shortcut;
        QString help;
        Need need = Need::Nothing;
    };

    QAction* add(QMenu& menu, const Command& command, const std::function<void()>& run);
    void addPreference(QMenu& menu, const Command& command, bool Preferences::* flag);
    void buildFileMenu(QMenu& menu);
    void buildEditMenu(QMenu& menu);
    void buildViewMenu(QMenu& menu);
    void buildDetailMenu(QMenu& menu);
    void buildFoldMenu(QMenu& menu);
    void buildThemeMenu(QMenu& menu);
    void buildPatternMenu(QMenu& menu);
    void buildTransformMenu(QMenu& menu);
    void buildInspectMenu(QMenu& menu);
    void buildColourMenu(QMenu& menu);
    void buildGoMenu(QMenu& menu);
    void addSaveModel(QMenu& menu);
    void buildLearnMenu(QMenu& menu);
    void buildHelpMenu(QMenu& menu);
    void buildToolBar();
    bool isMet(Need need) const;
    void refresh();
    void paintIcons();

    MainWindow& window_;
    Session& session_;
    std::map<std::string, std::pair<QAction*, Need>> actions_;
    ExportDialog* exportDialog_ = nullptr;
};

} // namespace opscope
