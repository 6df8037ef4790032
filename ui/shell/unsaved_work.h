#pragma once

#include "ui/transform/model_history.h"

namespace opscope {

/// What a crash would lose. A rewritten model is kept as the steps that lead to it from its file.
struct UnsavedWork {
    QString modelPath;
    /// The file's size and time of change when it was opened.
    QString modelStamp;
    QString query;
    /// The `.opq` file that the query is a changed form of, if any.
    QString queryPath;
    std::vector<RewriteStep> rewrites;

    /// "2 rewrites of bert.onnx"
    QString summary() const;
};

QString stampOf(const QString& path);

/// As JSON, which docs/formats.md describes.
QByteArray encodeUnsavedWork(const UnsavedWork& work);
/// Nothing for a file that is damaged or of a later version.
std::optional<UnsavedWork> readUnsavedWork(const QString& path);

} // namespace opscope
