#include "ui/workspace/folders.h"

#include "core/platform/host.h"

#include <QStandardPaths>

namespace opscope {

std::filesystem::path bundledFolder() {
    return host::programFile().parent_path().parent_path() / "share/opscope";
}

std::filesystem::path ownPatternFolder() {
    const QString data = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation);
    return std::filesystem::path(data.toStdU16String()) / "opscope/patterns";
}

std::vector<std::filesystem::path> patternFolders() {
    return {bundledFolder() / "patterns", ownPatternFolder()};
}

std::vector<std::filesystem::path> lessonFolders() {
    return {bundledFolder() / "lessons", ownPatternFolder().parent_path() / "lessons"};
}

std::filesystem::path recoveryFolder() {
    return ownPatternFolder().parent_path() / "recovery";
}

std::filesystem::path keptWorkFolder() {
    return ownPatternFolder().parent_path() / "kept";
}

} // namespace opscope
