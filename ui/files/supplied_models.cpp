#include "ui/files/supplied_models.h"

#include "ui/files/welcome_page.h"
#include "ui/shell/shell.h"
#include "ui/shell/tabs.h"

#include <QFileInfo>

namespace opscope {

void SuppliedModel::open(const QString& path, std::function<void()> whenOpen) {
    const QString absolute = toQt(std::filesystem::absolute(toPath(path)).string());
    if (!paths_.contains(absolute))
        paths_ << absolute;
    revisions_.open(absolute, std::move(whenOpen));
}

void openSample(Shell& shell, const Sample& sample) {
    Document& document = shell.blankDocument();
    document.part<SuppliedModel>().open(
        sample.modelPath, [&document, query = sample.query] { document.query.adopt(query, {}); });
    shell.tabs().bringUp(document);
}

QString folderToBrowse(const Document& document) {
    if (!hasModel(document))
        return {};
    const QString path = document.part<SuppliedModel>().isOpen() ? Preferences::recentModels().value(0)
                                                                 : document.revisions.path();
    return path.isEmpty() ? QString() : QFileInfo(path).path();
}

} // namespace opscope
