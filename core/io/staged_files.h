#pragma once

#include "core/base/result.h"

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <map>
#include <memory>
#include <set>
#include <vector>

/// The one writer: every file that Opscope makes goes through StagedFiles.
namespace opscope {

/// While it lives, no writer in this process replaces or removes the files of a model, under whatever name
/// they are reached.
class GuardedModel {
public:
    /// The model's own file comes first.
    explicit GuardedModel(std::vector<std::filesystem::path> files);
    GuardedModel(const GuardedModel&) = delete;
    GuardedModel& operator=(const GuardedModel&) = delete;
    ~GuardedModel();

    /// Why `path` is not to be touched, if some guard says so.
    static std::optional<std::string> objectionTo(const std::filesystem::path& path);

private:
    std::vector<std::filesystem::path> files_;
};

/// Files that appear together or not at all. Each is written in a hidden folder beside its place; whatever is
/// not committed is removed, and earlier files stay as they were. What a killed writer has left in a folder
/// is removed by the next that writes there.
class StagedFiles {
public:
    /// `source` lists the files of the model that these are made from, which it guards.
    explicit StagedFiles(std::vector<std::filesystem::path> source = {});
    StagedFiles(const StagedFiles&) = delete;
    StagedFiles& operator=(const StagedFiles&) = delete;
    ~StagedFiles();

    /// Makes a folder and its parents, as far as they are missing.
    Result<void> addFolder(const std::filesystem::path& folder);
    /// If `target` is a symbolic link, the file that it leads to is written.
    Result<void> add(const std::filesystem::path& target,
                     const std::function<Result<void>(std::ostream&)>& write);
    Result<void> add(const std::filesystem::path& target, std::string_view bytes);
    /// The file goes once the others are in place, unless it is guarded.
    void removeOnCommit(std::filesystem::path file) { outdated_.push_back(std::move(file)); }
    Result<void> commit();

private:
    class Stage;

    struct Entry {
        std::filesystem::path target;
        std::filesystem::path staged;
        /// Where the earlier file waits until all are in place.
        std::filesystem::path earlier;
        bool replaces = false;
        bool isPlaced = false;
    };

    Result<std::filesystem::path> stagedPathFor(const std::filesystem::path& target);
    void rollBack();

    GuardedModel source_;
    /// By the folder that each lies in.
    std::map<std::filesystem::path, std::unique_ptr<Stage>> stages_;
    std::vector<Entry> entries_;
    std::set<std::filesystem::path> targets_;
    std::vector<std::filesystem::path> outdated_;
    /// Outermost first.
    std::vector<std::filesystem::path> newFolders_;
};

/// The file that writing to `path` changes: the end of its symbolic links, which need not exist.
std::filesystem::path fileBehind(std::filesystem::path path);

/// Saves one file as an editor does: whole or not at all, and not over one that is read-only.
Result<void> saveFile(const std::filesystem::path& path, std::string_view bytes);

} // namespace opscope
