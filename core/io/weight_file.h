#pragma once

#include "core/base/result.h"

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

namespace opscope {

/// A file that is opened anew for each read: mapping it would raise SIGBUS once an exporter overwrites it.
class WeightFile {
public:
    explicit WeightFile(std::filesystem::path path) : path_(std::move(path)), stamp_(stamp()) {}

    const std::filesystem::path& path() const { return path_; }
    std::uint64_t size() const { return stamp_.first; }

    /// An error once the file has changed.
    Result<std::string> read(std::uint64_t offset, std::uint64_t size) const;

private:
    using Stamp = std::pair<std::uint64_t, std::filesystem::file_time_type>;

    Stamp stamp() const;

    std::filesystem::path path_;
    Stamp stamp_;
};

struct FileSpan {
    std::shared_ptr<const WeightFile> file;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

} // namespace opscope
