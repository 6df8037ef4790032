#include "ui/workspace/workspace.h"

#include "ui/workspace/appearance.h"

namespace opscope {
namespace {

const Theme& themeNamed(const QString& name) {
    if (name == "light" || name == "dark")
        return name == "dark" ? Theme::dark() : Theme::light();
    return systemTheme();
}

void applyStyle(const Preferences& preferences, ViewSettings& settings) {
    settings.style = {preferences.leftRight ? Flow::LeftRight : Flow::TopDown, preferences.showsNames,
                      preferences.showsShapes, preferences.showsAttributes, preferences.showsWeights};
    settings.hidesShapeArithmetic = preferences.hidesShapeArithmetic;
    settings.hidesQuantizers = preferences.hidesQuantizers;
}

} // namespace

Workspace::Workspace(Setup setup)
    : setup_(std::move(setup)),
      theme_(&themeNamed(preferences_.theme)),
      engine_(std::make_shared<LayoutEngine>(setup_.layout)) {
    // Styling widgets as they are made is quicker than restyling them.
    applyTheme(*theme_);
    library.refresh();
}

Workspace::~Workspace() {
    emit aboutToEnd();
    qDeleteAll(findChildren<Document*>(Qt::FindDirectChildrenOnly));
}

Document& Workspace::addDocument() {
    auto* document = new Document(pins, engine_, this);
    document->view.setTheme(*theme_);
    document->view.change([this](ViewSettings& settings) { applyStyle(preferences_, settings); });
    connect(this, &Workspace::themeChanged, document, [this, document] { document->view.setTheme(*theme_); });
    return *document;
}

void Workspace::changePreferences(const std::function<void(Preferences&)>& change) {
    change(preferences_);
    preferences_.save();
    if (const Theme* wanted = &themeNamed(preferences_.theme); std::exchange(theme_, wanted) != wanted) {
        applyTheme(*theme_);
        emit themeChanged();
    }
    emit preferencesChanged();
}

} // namespace opscope
