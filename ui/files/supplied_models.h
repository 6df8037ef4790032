#pragma once

#include "ui/document/document.h"

namespace opscope {

class Shell;
struct Sample;

/// The way to open a model that is not the user's own file, such as a sample or a lesson's. It stays out of
/// the recent files, and no dialog starts in its folder. Each document has one as a part.
class SuppliedModel : public QObject {
public:
    explicit SuppliedModel(Revisions& revisions) : revisions_(revisions) {}

    void open(const QString& path, std::function<void()> whenOpen = {});
    /// Whether the document's model came by open().
    bool isOpen() const { return paths_.contains(revisions_.path()); }

private:
    Revisions& revisions_;
    QStringList paths_;
};

/// With its query, in a tab of its own.
void openSample(Shell& shell, const Sample& sample);

/// Where a dialog for opening files starts: beside the user's model, or else beside their last one. Empty
/// without a model, or if there is no such place.
QString folderToBrowse(const Document& document);

} // namespace opscope
