#pragma once

#include "ui/recovery/unsaved_work.h"

#include <QDir>

namespace opscope {

class Banner;

/// Keeps a document's typed query and partition rules when it closes, and brings them back when that model is
/// next opened. Each record is a file of its own, so that two tabs on one model do not overwrite each
/// other's.
class KeptWork : public QObject {
    Q_OBJECT

public:
    KeptWork(Document& document, Banner& banner, const std::filesystem::path& folder);
    ~KeptWork() override;

private:
    QDir folderOfModel() const;
    void lookForRecord();
    /// Whether restoring `work` would replace something else that the document has.
    bool clashesWith(const UnsavedWork& work) const;
    Result<void> keep();

    Document& document_;
    Banner& banner_;
    QString folder_;
    QString modelPath_;
    /// The open model's records that the banner offers, and that the document has taken over.
    QString offered_;
    QString restored_;
};

} // namespace opscope
