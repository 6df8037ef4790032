#include "core/imports/tensor_files.h"

#include "core/base/input_file.h"
#include "core/base/phrases.h"
#include "core/imports/tensor_formats.h"
#include "core/io/weight_file.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <map>

namespace opscope {

namespace fs = std::filesystem;

namespace {

struct OpenTensorFile {
    std::ifstream file;
    std::uint64_t size = 0;
    /// Enough to tell the format by.
    std::string start;

    bool isZip() const { return start.starts_with("PK\3\4") || start.starts_with("PK\5\6"); }
};

Result<OpenTensorFile> openTensorFile(const fs::path& path) {
    Result<std::ifstream> file = openInputFile(path);
    const Result<std::uint64_t> size = file ? nonEmptySizeOf(*file) : errorOf(file);
    if (!size)
        return errorOf(size);
    std::string start(std::min<std::uint64_t>(*size, npyMagic.size()), '\0');
    file->seekg(0).read(start.data(), std::ssize(start)).seekg(0);
    return OpenTensorFile{std::move(*file), *size, std::move(start)};
}

class EndOfFile final : public ByteSource {
public:
    EndOfFile(const fs::path& path, std::uint64_t start)
        : file_(openWeightFile(fs::absolute(path))), start_(start) {}

    Result<std::string> read(std::uint64_t offset, std::uint64_t size) const override {
        return file_->read(start_ + offset, size);
    }

private:
    std::shared_ptr<const DataFile> file_;
    std::uint64_t start_;
};

Result<FiledTensor> readOneTensor(const fs::path& path, FeedBudget& budget, const Control& control,
                                  bool mayStayOnDisk = false) {
    Result<OpenTensorFile> opened = openTensorFile(path);
    if (!opened)
        return errorOf(opened);
    if (opened->isZip())
        return failure("this is a zip archive, such as an .npz file, and not one tensor");
    TensorStream stream{opened->size, true, [&](std::span<char> buffer) -> Result<void> {
                            if (!opened->file.read(buffer.data(), std::ssize(buffer)))
                                return failure("cannot be read to its end");
                            return {};
                        }};
    if (mayStayOnDisk)
        stream.leaveOnDisk = [&](std::uint64_t count) {
            return std::make_shared<const EndOfFile>(path, opened->size - count);
        };
    if (opened->start != npyMagic)
        return readTensorProto(stream, budget, control);
    return readNpy(stream, budget, control).map([](Tensor&& tensor) {
        return FiledTensor{{}, std::move(tensor)};
    });
}

/// The names of a folder's inputs, in the order of their numbers.
Result<std::vector<std::string>> numberedInputsIn(const fs::path& folder) {
    static const RE2 inputName(R"(input_(0|[1-9]\d{0,8})\.pb)");
    std::map<std::size_t, std::string> numbered;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        if (std::size_t number = 0; RE2::FullMatch(name, inputName, &number))
            numbered[number] = name;
    }
    if (error)
        return failure("cannot be read: " + error.message());
    if (numbered.empty())
        return failure(fs::is_directory(folder / "test_data_set_0", error)
                           ? "the folder has no input_0.pb; name the folder test_data_set_0 within it"
                           : "the folder has no input_0.pb, as a test_data_set_N folder would");
    std::vector<std::string> names;
    for (const auto& [number, name] : numbered) {
        // Tensors without names are told apart by their places alone.
        if (number != names.size())
            return failure(fmt::format("the folder has {} but no input_{}.pb", name, names.size()));
        names.push_back(name);
    }
    return names;
}

Result<std::vector<FiledTensor>> readTestDataSet(const fs::path& folder, const Control& control) {
    const Result<std::vector<std::string>> names = locatedAt(folder, numberedInputsIn(folder));
    if (!names)
        return errorOf(names);
    FeedBudget budget;
    std::vector<FiledTensor> tensors;
    for (const std::string& name : *names) {
        Result<FiledTensor> tensor = locatedAt(folder / name, readOneTensor(folder / name, budget, control));
        if (!tensor)
            return errorOf(tensor);
        tensors.push_back(std::move(*tensor));
    }
    return tensors;
}

Result<std::vector<FiledTensor>> readTensorArchive(const fs::path& path, const Control& control) {
    const Result<OpenTensorFile> opened = openTensorFile(path);
    if (!opened)
        return errorOf(opened);
    if (opened->start == npyMagic)
        return failure("this is an .npy file with one unnamed array, and not an .npz file");
    if (!opened->isZip())
        return failure("this is neither an .npz file nor a test_data_set_N folder");
    return readNpz(path, control);
}

} // namespace

Result<Tensor> decodeTensor(std::string_view bytes, const Control& control) {
    FeedBudget budget;
    const auto fill = [&](std::span<char> buffer) -> Result<void> {
        bytes.remove_prefix(bytes.copy(buffer.data(), buffer.size()));
        return {};
    };
    const TensorStream stream{bytes.size(), true, fill};
    if (bytes.starts_with(npyMagic))
        return readNpy(stream, budget, control);
    return readTensorProto(stream, budget, control).map([](FiledTensor filed) {
        return std::move(filed.tensor);
    });
}

Result<void> FeedBudget::spend(std::uint64_t bytes) {
    if (bytes > left_)
        return failure("the data is larger than the limit for one run, " + sizeText(limits::feedBytes));
    left_ -= bytes;
    return {};
}

Result<std::string> TensorStream::take(std::uint64_t count, const Control& control) const {
    constexpr std::uint64_t piece = 1U << 20U;
    std::string bytes;
    if (isSizeCertain)
        bytes.reserve(count);
    while (bytes.size() < count) {
        if (control.stopped())
            return cancelled();
        const std::size_t done = bytes.size();
        if (done > 0)
            control.report("Reading the tensor", static_cast<double>(done) / static_cast<double>(count));
        bytes.resize(std::min(count, done + piece));
        if (const Result<void> filled = fill(std::span(bytes).subspan(done)); !filled)
            return errorOf(filled);
    }
    return bytes;
}

Result<FiledTensor> readTensorFile(const fs::path& path, const Control& control) {
    FeedBudget budget;
    return locatedAt(path, readOneTensor(path, budget, control));
}

Result<Tensor> openTensor(const fs::path& path, const Control& control) {
    FeedBudget budget;
    return locatedAt(path, readOneTensor(path, budget, control, true)).map([](FiledTensor filed) {
        return std::move(filed.tensor);
    });
}

Result<std::vector<FiledTensor>> readTensorSet(const fs::path& path, const Control& control) {
    if (std::error_code absent; fs::is_directory(path, absent))
        return readTestDataSet(path, control);
    return locatedAt(path, readTensorArchive(path, control));
}

} // namespace opscope
