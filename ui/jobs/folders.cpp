#include "ui/jobs/folders.h"

#include <QStandardPaths>

namespace opscope {

std::filesystem::path bundledFolder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/opscope";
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

} // namespace opscope
