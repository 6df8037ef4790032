#pragma once

#include "ui/transform/model_history.h"

namespace opscope {

class MainWindow;

/// What a window has that no file holds. A rewritten model is kept as the steps that lead to it from its
/// file.
struct UnsavedWork {
    QString modelPath;
    /// The file's size and time of change when it was opened.
    QString modelStamp;
    QString query;
    /// The `.opq` file that the query is a changed form of, if any.
    QString queryPath;
    std::vector<RewriteStep> rewrites;

    /// As in a `.part` file.
    QString partitionRules;

    /// "2 rewrites of bert.onnx"
    QString summary() const;
};

/// Without the model's stamp; nothing if all is saved.
std::optional<UnsavedWork> unsavedWorkIn(MainWindow& window);
/// Gives the window the query and the partition rules.
void restoreQueryAndRules(const UnsavedWork& work, MainWindow& window);

QString stampOf(const QString& path);

/// As JSON, which docs/formats.md describes.
QByteArray encodeUnsavedWork(const UnsavedWork& work);
/// Nothing for a file that is damaged or of a later version.
std::optional<UnsavedWork> readUnsavedWork(const QString& path);

} // namespace opscope
