#include "core/io/weight_file.h"

#include "core/base/input_file.h"
#include "core/base/text.h"
#include "core/io/file_stamp.h"

namespace opscope {
namespace {

class WeightFile final : public DataFile {
public:
    explicit WeightFile(std::filesystem::path path) : path_(std::move(path)), stamp_(stampOf(path_)) {}

    const std::filesystem::path& path() const override { return path_; }
    std::uint64_t size() const override { return stamp_ ? stamp_->size : 0; }

    Result<std::string> read(std::uint64_t offset, std::uint64_t size) const override {
        const std::string name = printable(path_.filename().string());
        Result<std::ifstream> file = openInputFile(path_);
        if (!file)
            return failure(name + ": " + file.error().message);
        std::string bytes(size, '\0');
        file->seekg(static_cast<std::streamoff>(offset))
            .read(bytes.data(), static_cast<std::streamsize>(size));
        if (!*file || stampOf(path_) != stamp_)
            return failure(name + " has changed since the model was opened");
        return bytes;
    }

private:
    std::filesystem::path path_;
    std::optional<FileStamp> stamp_;
};

class MemoryFile final : public DataFile {
public:
    explicit MemoryFile(std::string bytes) : bytes_(std::move(bytes)) {}

    const std::filesystem::path& path() const override { return noPath_; }
    std::uint64_t size() const override { return bytes_.size(); }

    Result<std::string> read(std::uint64_t offset, std::uint64_t size) const override {
        if (offset > bytes_.size() || size > bytes_.size() - offset)
            return failure("the tensor's data lies past the end of the model");
        return bytes_.substr(offset, size);
    }

private:
    std::string bytes_;
    std::filesystem::path noPath_;
};

} // namespace

std::shared_ptr<const DataFile> fileOfBytes(std::string bytes) {
    return std::make_shared<const MemoryFile>(std::move(bytes));
}

std::shared_ptr<const DataFile> openWeightFile(const std::filesystem::path& path) {
    return std::make_shared<const WeightFile>(path);
}

} // namespace opscope
