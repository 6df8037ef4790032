#pragma once

#include "ui/document/document.h"
#include "ui/workspace/folders.h"
#include "ui/workspace/lessons.h"
#include "ui/workspace/library.h"
#include "ui/workspace/preferences.h"

namespace opscope {

/// What all tabs and windows share, and the documents themselves. It outlives its windows.
class Workspace : public QObject {
    Q_OBJECT

public:
    struct Setup {
        LayoutEngine::Settings layout;
        std::filesystem::path recoveryFolder = opscope::recoveryFolder();
        std::filesystem::path keptFolder = keptWorkFolder();
    };

    explicit Workspace(Setup setup);
    ~Workspace() override;

    const Setup& setup() const { return setup_; }
    /// A blank one, with the view that the preferences ask for. Delete it to close it.
    Document& addDocument();

    const Preferences& preferences() const { return preferences_; }
    /// Documents that are open keep their own way of drawing.
    void changePreferences(const std::function<void(Preferences&)>& change);
    const Theme& theme() const { return *theme_; }

    Pins pins;
    Library library;
    Lessons lessons;

signals:
    void preferencesChanged();
    void themeChanged();
    /// Windows that are still there must go now.
    void aboutToEnd();

private:
    Setup setup_;
    Preferences preferences_ = Preferences::load();
    const Theme* theme_;
    std::shared_ptr<LayoutEngine> engine_;
};

} // namespace opscope
