#pragma once

#include "core/base/result.h"
#include "core/io/file_stamp.h"

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

namespace opscope {

/// A file that is opened anew for each read: mapping it would raise SIGBUS once an exporter overwrites it.
class WeightFile {
public:
    explicit WeightFile(std::filesystem::path path) : path_(std::move(path)), stamp_(stampOf(path_)) {}

    const std::filesystem::path& path() const { return path_; }
    std::uint64_t size() const { return stamp_ ? stamp_->size : 0; }

    /// An error once the file has changed.
    Result<std::string> read(std::uint64_t offset, std::uint64_t size) const;

private:
    std::filesystem::path path_;
    std::optional<FileStamp> stamp_;
};

struct FileSpan {
    std::shared_ptr<const WeightFile> file;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

} // namespace opscope
