#include "core/io/staged_files.h"

#include "core/base/text.h"
#include "core/platform/host.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <mutex>
#include <random>
#include <ranges>
#include <set>

namespace opscope {
namespace {

namespace fs = std::filesystem;

tl::unexpected<Error> refusal(const fs::path& target, const std::string& cause) {
    return failure(printable(fmt::format("cannot write {}: {}", target.string(), cause)));
}

std::mutex guardsMutex;
std::set<const GuardedModel*> guards;

constexpr std::string_view stagePrefix = ".opscope-";
constexpr std::string_view stageSuffix = ".tmp";
constexpr std::size_t stageDigits = 16;

bool isStageName(std::string_view name) {
    return name.starts_with(stagePrefix) && name.ends_with(stageSuffix) &&
           name.size() == stagePrefix.size() + stageDigits + stageSuffix.size() &&
           name.find_first_not_of("0123456789abcdef", stagePrefix.size()) == stagePrefix.size() + stageDigits;
}

void removeAbandonedStages(const fs::path& folder) {
    std::error_code ignored;
    for (fs::directory_iterator entry(folder, ignored); entry != fs::directory_iterator();
         entry.increment(ignored)) {
        if (!isStageName(entry->path().filename().string()))
            continue;
        if (const host::FileLock lock(entry->path(), host::FileLock::Mode::ToRemove); lock.isHeld())
            fs::remove_all(entry->path(), ignored);
    }
}

} // namespace

GuardedModel::GuardedModel(std::vector<fs::path> files) : files_(std::move(files)) {
    const std::scoped_lock lock(guardsMutex);
    guards.insert(this);
}

GuardedModel::~GuardedModel() {
    const std::scoped_lock lock(guardsMutex);
    guards.erase(this);
}

std::optional<std::string> GuardedModel::objectionTo(const fs::path& path) {
    const std::scoped_lock lock(guardsMutex);
    for (const GuardedModel* guard : guards) {
        for (std::error_code absent; const fs::path& file : guard->files_) {
            if (fs::equivalent(path, file, absent))
                return &file == &guard->files_.front() ? "it is the model itself"
                                                       : "it holds the model's weights";
        }
    }
    return std::nullopt;
}

/// A hidden folder, locked for as long as it is in use.
class StagedFiles::Stage {
public:
    static Result<std::unique_ptr<Stage>> makeIn(const fs::path& folder) {
        thread_local std::mt19937_64 random(std::random_device{}());
        removeAbandonedStages(folder);
        for (;;) {
            const fs::path path =
                folder / fmt::format("{}{:0{}x}{}", stagePrefix, random(), stageDigits, stageSuffix);
            std::error_code error;
            if (!fs::create_directory(path, error))
                return failure(error.message());
            auto stage = std::make_unique<Stage>(path);
            // Until it was locked, another writer may have taken it for abandoned.
            if (fs::exists(path, error))
                return stage;
        }
    }

    explicit Stage(fs::path path) : path_(std::move(path)), lock_(path_, host::FileLock::Mode::ToUse) {
        // The new file may replace a private one, so others must not read it while it is written.
        std::error_code unsupported;
        fs::permissions(path_, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                        unsupported);
    }
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    const fs::path& path() const { return path_; }

private:
    fs::path path_;
    host::FileLock lock_;
};

StagedFiles::StagedFiles(std::vector<fs::path> source) : source_(std::move(source)) {}

StagedFiles::~StagedFiles() {
    stages_.clear();
    for (std::error_code ignored; const fs::path& folder : std::views::reverse(newFolders_))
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

Result<fs::path> StagedFiles::stagedPathFor(const fs::path& target) {
    const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
    if (std::error_code absent; !fs::is_directory(folder, absent))
        return failure("no such directory, " + folder.string());
    if (!stages_.contains(folder)) {
        Result<std::unique_ptr<Stage>> stage = Stage::makeIn(folder);
        if (!stage)
            return errorOf(stage);
        stages_.emplace(folder, std::move(*stage));
    }
    return stages_.at(folder)->path() / std::to_string(entries_.size());
}

Result<void> StagedFiles::add(const fs::path& target,
                              const std::function<Result<void>(std::ostream&)>& write) {
    std::error_code absent;
    const fs::file_status status = fs::status(target, absent);
    if (!fs::status_known(status))
        return refusal(target, absent.message());
    if (fs::exists(status)) {
        if (!fs::is_regular_file(status))
            return refusal(target,
                           fs::is_directory(status) ? "it is a directory" : "it is not a regular file");
        if (const std::optional<std::string> objection = GuardedModel::objectionTo(target))
            return refusal(target, *objection);
    }
    const fs::path real = fileBehind(target);
    if (!targets_.insert(fs::weakly_canonical(fs::absolute(real), absent)).second)
        return refusal(target, "two of the files to be written have that name");
    const Result<fs::path> staged = stagedPathFor(real);
    if (!staged)
        return refusal(target, staged.error().message);

    entries_.push_back({.target = real, .staged = *staged, .replaces = fs::exists(status)});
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
            const fs::path aside = entry.staged.string() + ".earlier";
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
    for (std::error_code ignored; const fs::path& file : std::exchange(outdated_, {})) {
        if (!fs::is_directory(file, ignored) && !GuardedModel::objectionTo(file))
            fs::remove(file, ignored);
    }
    stages_.clear();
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

fs::path fileBehind(fs::path path) {
    // As many as Linux follows.
    constexpr int mostLinks = 40;
    std::error_code absent;
    for (int links = 0; links < mostLinks && fs::is_symlink(path, absent); ++links)
        path = path.parent_path() / fs::read_symlink(path, absent);
    return path;
}

Result<void> saveFile(const fs::path& path, std::string_view bytes) {
    if (std::error_code absent; fs::exists(path, absent) && !host::isWritable(path))
        return refusal(path, "it is read-only");
    StagedFiles files;
    return files.add(path, bytes).and_then([&] { return files.commit(); });
}

} // namespace opscope
