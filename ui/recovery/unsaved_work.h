#pragma once

#include "ui/document/document.h"

namespace opscope {

/// What a document has that no file holds. An edited model is kept as the edits that lead to it from its
/// file.
struct UnsavedWork {
    QString modelPath;
    /// The file's size and time of change when it was opened.
    QString modelStamp;
    QString query;
    /// The `.opq` file that the query is a changed form of, if any.
    QString queryPath;
    std::vector<Edit> edits;

    /// As in a `.part` file.
    QString partitionRules;

    /// "2 edits of bert.onnx"
    QString summary() const;
};

/// Without the model's stamp; nothing if all is saved.
std::optional<UnsavedWork> unsavedWorkIn(Document& document);
/// Gives the document the query and the partition rules.
void restoreQueryAndRules(const UnsavedWork& work, Document& document);

/// As JSON, which docs/formats.md describes.
QByteArray encodeUnsavedWork(const UnsavedWork& work);
/// Nothing for a file that is damaged or of a later version.
std::optional<UnsavedWork> readUnsavedWork(const QString& path);

} // namespace opscope
