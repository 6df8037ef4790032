#include "ui/workspace/library.h"

#include "core/io/staged_files.h"
#include "ui/render/strings.h"
#include "ui/workspace/folders.h"

#include <QFile>

namespace opscope {
namespace {

std::pair<std::filesystem::path, std::string> contentsOf(const LibraryPattern& pattern) {
    return {pattern.path, pattern.file ? encodeQueryFile(*pattern.file) : pattern.file.error().message};
}

} // namespace

void Library::refresh() {
    jobs_.start([this, folders = patternFolders()](const Job& job) {
        std::vector<LibraryPattern> patterns = readLibrary(folders);
        std::ranges::stable_sort(patterns, {}, [&](const LibraryPattern& pattern) {
            return std::pair(pattern.path.parent_path() != folders.back(),
                             asciiLower(pattern.file.value_or(QueryFile()).title));
        });
        job.post([this, patterns] {
            if (std::ranges::equal(patterns, patterns_, {}, contentsOf, contentsOf))
                return;
            patterns_ = patterns;
            emit changed();
        });
    });
}

bool Library::isOwn(const LibraryPattern& pattern) {
    return pattern.path.parent_path() == ownPatternFolder();
}

QString Library::titleOf(const LibraryPattern& pattern) {
    return shown(pattern.file && !pattern.file->title.empty() ? pattern.file->title : pattern.name);
}

std::filesystem::path Library::pathFor(const QString& title) {
    const std::string name = patternName(title.toStdString());
    return name.empty() ? std::filesystem::path() : ownPatternFolder() / (name + ".opq");
}

Result<void> Library::save(const QueryFile& file) {
    // If the folder cannot be made, writing the file says so.
    std::error_code unmade;
    std::filesystem::create_directories(ownPatternFolder(), unmade);
    return saveFile(pathFor(toQt(file.title)), encodeQueryFile(file)).map([this] { refresh(); });
}

Result<void> Library::remove(const std::filesystem::path& path) {
    QFile file(path);
    if (!file.moveToTrash())
        return failure("could not move " + printable(path.string()) +
                       " to the trash: " + file.errorString().toStdString());
    refresh();
    return {};
}

} // namespace opscope
