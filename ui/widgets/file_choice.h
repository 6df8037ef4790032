#pragma once

#include <QStringList>

#include <functional>

class QWidget;

namespace opscope {

constexpr const char* modelFilter = "ONNX models (*.onnx *.onnxtxt *.textproto *.json)";

struct FileChoice {
    enum class Kind : std::uint8_t { Open, Save, Folder };

    Kind kind = Kind::Open;
    QString title;
    /// When saving, a name without an ending gets that of the chosen filter.
    QStringList filters;
    /// The folder to start in, or when saving the name to suggest.
    QString start;
};

/// Returns at once. `chosen` runs unless the user cancels.
void askForFile(QWidget* parent, const FileChoice& choice,
                const std::function<void(const QString& path)>& chosen);

/// For opening any number at once.
void askForFiles(QWidget* parent, const FileChoice& choice,
                 const std::function<void(const QStringList& paths)>& chosen);

/// "txt" for "Text (*.txt)".
QString suffixOfFilter(const QString& filter);

} // namespace opscope
