#include "ui/session/library_session.h"

#include "core/io/staged_files.h"
#include "ui/render/strings.h"
#include "ui/workspace/folders.h"

#include <QFile>

namespace opscope {

LibrarySession::LibrarySession(const ModelSession& model) : model_(model) {
    connect(&model, &ModelSession::changed, this, &LibrarySession::refresh);
}

void LibrarySession::setWanted(bool wanted) {
    if (std::exchange(isWanted_, wanted) != wanted)
        refresh();
}

void LibrarySession::refresh() {
    if (!isWanted_) {
        jobs_.cancel();
        return;
    }
    jobs_.start([this, revision = model_.revision(), folders = patternFolders()](const Job& job) {
        std::vector<Entry> entries;
        for (const LibraryPattern& pattern : readLibrary(folders))
            entries.push_back({pattern, pattern.path.parent_path() == folders.back(), std::nullopt});
        std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
            return std::pair(!entry.isOwn, asciiLower(entry.pattern.file.value_or(QueryFile()).title));
        });
        job.post([this, entries] {
            entries_ = entries;
            emit listChanged();
        });
        for (std::size_t place = 0; revision && place < entries.size() && !job.control.stopped(); ++place) {
            job.post([this, place, tally = tallyOf(*revision->model, entries[place].pattern, job.control)] {
                entries_[place].tally = tally;
                emit tallied(place);
            });
        }
    });
}

std::filesystem::path LibrarySession::pathFor(const QString& title) {
    const std::string name = patternName(title.toStdString());
    return name.empty() ? std::filesystem::path() : ownPatternFolder() / (name + ".opq");
}

Result<void> LibrarySession::save(const QueryFile& file) {
    // If the folder cannot be made, writing the file says so.
    std::error_code unmade;
    std::filesystem::create_directories(ownPatternFolder(), unmade);
    return saveFile(pathFor(toQt(file.title)), encodeQueryFile(file)).map([this] { refresh(); });
}

Result<void> LibrarySession::remove(const std::filesystem::path& path) {
    QFile file(path);
    if (!file.moveToTrash())
        return failure("could not move " + printable(path.string()) +
                       " to the trash: " + file.errorString().toStdString());
    refresh();
    return {};
}

} // namespace opscope
