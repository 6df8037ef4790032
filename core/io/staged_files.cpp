#include "core/io/staged_files.h"

#include "core/base/text.h"
#include "core/platform/host.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <ranges>

namespace opscope {
namespace {

namespace fs = std::filesystem;

tl::unexpected<Error> refusal(const fs::path& target, const std::string& cause) {
    return failure(printable(fmt::format("cannot write {}: {}", target.string(), cause)));
}

fs::path temporaryBeside(const fs::path& target) {
    thread_local std::mt19937_64 random(std::random_device{}());
    return target.parent_path() / fmt::format(".opscope-{:016x}.tmp", random());
}

} // namespace

StagedFiles::~StagedFiles() {
    std::error_code ignored;
    for (const Entry& entry : entries_)
        fs::remove(entry.staged, ignored);
    for (const fs::path& folder : std::views::reverse(newFolders_))
        fs::remove(folder, ignored);
}

Result<void> StagedFiles::addFolder(const fs::path& folder) {
    fs::path reached;
    for (const fs::path& step : folder) {
        reached /= step;
        std::error_code error;
        if (fs::is_directory(reached, error))
            continue;
        if (fs::exists(reached, error))
            return refusal(folder, reached.string() + " is a file, not a folder");
        if (!fs::create_directory(reached, error))
            return refusal(folder, error.message());
        newFolders_.push_back(reached);
    }
    return {};
}

Result<void> StagedFiles::add(const fs::path& target,
                              const std::function<Result<void>(std::ostream&)>& write) {
    std::error_code absent;
    const fs::file_status status = fs::status(target, absent);
    if (fs::exists(status)) {
        if (!fs::is_regular_file(status))
            return refusal(target,
                           fs::is_directory(status) ? "it is a directory" : "it is not a regular file");
        for (const fs::path& file : untouchable_) {
            if (fs::equivalent(target, file, absent))
                return refusal(target, &file == &untouchable_.front() ? "it is the model itself"
                                                                      : "it holds the model's weights");
        }
    } else if (target.has_parent_path() && !fs::is_directory(target.parent_path(), absent)) {
        return refusal(target, "no such directory, " + target.parent_path().string());
    }

    entries_.push_back({.target = target, .staged = temporaryBeside(target), .replaces = fs::exists(status)});
    std::ofstream file(entries_.back().staged, std::ios::binary);
    if (file) {
        if (Result<void> written = write(file); !written)
            return written;
    }
    if (file)
        file.close();
    // A power cut must not leave an empty file where there was a whole one.
    if (!file || (entries_.back().replaces && !host::syncFile(entries_.back().staged)))
        return refusal(target, std::generic_category().message(errno));
    if (fs::exists(status))
        fs::permissions(entries_.back().staged, status.permissions(), absent);
    return {};
}

Result<void> StagedFiles::add(const fs::path& target, std::string_view bytes) {
    return add(target, [&](std::ostream& file) {
        file << bytes;
        return Result<void>();
    });
}

Result<void> StagedFiles::commit() {
    for (Entry& entry : entries_) {
        std::error_code error;
        // Nothing can fail after the last file, so that one takes its place in a single step.
        if (entry.replaces && &entry != &entries_.back()) {
            const fs::path aside = temporaryBeside(entry.target);
            fs::rename(entry.target, aside, error);
            if (!error)
                entry.earlier = aside;
        }
        if (!error)
            fs::rename(entry.staged, entry.target, error);
        if (error) {
            rollBack();
            return refusal(entry.target, error.message());
        }
        entry.isPlaced = true;
    }
    for (std::error_code ignored; const Entry& entry : entries_) {
        if (!entry.earlier.empty())
            fs::remove(entry.earlier, ignored);
    }
    entries_.clear();
    newFolders_.clear();
    return {};
}

void StagedFiles::rollBack() {
    for (std::error_code ignored; const Entry& entry : entries_) {
        if (!entry.earlier.empty())
            fs::rename(entry.earlier, entry.target, ignored);
        else if (entry.isPlaced)
            fs::remove(entry.target, ignored);
    }
}

} // namespace opscope
