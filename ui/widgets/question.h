#pragma once

#include <QMessageBox>

#include <functional>

namespace opscope {

/// Returns at once. `answered` is given the button that was pressed, or Cancel. `name` is for tests.
void askQuestion(QWidget* parent, const char* name, const QString& text, QMessageBox::StandardButtons buttons,
                 const std::function<void(int button)>& answered);

/// Offers Save, Discard and Cancel. `save` is to call `proceed` once the work is saved.
void askToSave(QWidget* parent, const char* name, const QString& text, const std::function<void()>& save,
               const std::function<void()>& proceed);

} // namespace opscope
