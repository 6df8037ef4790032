#pragma once

#include "core/graph/tensor.h"

#include <filesystem>

namespace opscope {

/// A file that holds the elements of tensors. Whoever loads a model says how such a file is read.
class DataFile : public ByteSource {
public:
    using Open = std::shared_ptr<const DataFile> (*)(const std::filesystem::path& path);

    virtual const std::filesystem::path& path() const = 0;
    /// As it was when the file was opened.
    virtual std::uint64_t size() const = 0;
};

struct FileSpan {
    std::shared_ptr<const DataFile> file;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

} // namespace opscope
