#pragma once

#include "core/base/result.h"

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <vector>

namespace opscope {

/// Files that appear together or not at all. Each is written under a temporary name; whatever is not
/// committed is removed, and earlier files stay as they were.
class StagedFiles {
public:
    /// `untouchable` files are never replaced, under whatever name they are reached.
    explicit StagedFiles(std::vector<std::filesystem::path> untouchable = {})
        : untouchable_(std::move(untouchable)) {}
    StagedFiles(const StagedFiles&) = delete;
    StagedFiles& operator=(const StagedFiles&) = delete;
    ~StagedFiles();

    /// Makes a folder and its parents, as far as they are missing.
    Result<void> addFolder(const std::filesystem::path& folder);
    Result<void> add(const std::filesystem::path& target,
                     const std::function<Result<void>(std::ostream&)>& write);
    Result<void> add(const std::filesystem::path& target, std::string_view bytes);
    Result<void> commit();

private:
    struct Entry {
        std::filesystem::path target;
        std::filesystem::path staged;
        /// Where the earlier file waits until all are in place.
        std::filesystem::path earlier;
        bool replaces = false;
        bool isPlaced = false;
    };

    void rollBack();

    std::vector<std::filesystem::path> untouchable_;
    std::vector<Entry> entries_;
    /// Outermost first.
    std::vector<std::filesystem::path> newFolders_;
};

} // namespace opscope
