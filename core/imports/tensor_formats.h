#pragma once

#include "core/base/limits.h"
#include "core/imports/tensor_files.h"

/// One reader for each format of tensors. Their errors name the cause but not the file.
namespace opscope {

/// The memory that the tensors of one file or folder may still take.
class FeedBudget {
public:
    Result<void> spend(std::uint64_t bytes);

private:
    std::uint64_t left_ = limits::feedBytes;
};

/// A file or a member of an archive, to be read from its start.
struct TensorStream {
    std::uint64_t size = 0;
    /// An archive may claim any size for a member.
    bool isSizeCertain = false;
    /// Fills the whole buffer or fails.
    std::function<Result<void>(std::span<char>)> fill;

    /// If set, gives the last bytes of a file as a source that is read on demand.
    std::function<std::shared_ptr<const ByteSource>(std::uint64_t count)> leaveOnDisk;

    Result<std::string> take(std::uint64_t count, const Control& control) const;
};

constexpr std::string_view npyMagic = "\x93NUMPY";

Result<Tensor> readNpy(const TensorStream& stream, FeedBudget& budget, const Control& control);
Result<FiledTensor> readTensorProto(const TensorStream& stream, FeedBudget& budget, const Control& control);
Result<std::vector<FiledTensor>> readNpz(const std::filesystem::path& path, const Control& control);

} // namespace opscope
