#include "core/onnx/tensor_reader.h"

#include "core/base/input_file.h"
#include "core/base/text.h"
#include "core/graph/encoding.h"
#include "core/onnx/newer_fields.h"
#include "core/onnx/structure.h"

#include <fmt/format.h>
#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <mutex>

namespace opscope {

namespace fs = std::filesystem;

namespace {

using onnx::TensorProto;

constexpr const char* tooShort = "the tensor's data is shorter than its shape says";

template <typename Field>
void appendLittleEndian(std::string& bytes, const Field& field, std::size_t width) {
    static_assert(std::endian::native == std::endian::little);
    for (const auto element : field)
        bytes.append(reinterpret_cast<const char*>(&element), std::min(width, sizeof element));
}

class FileRange final : public ByteSource {
public:
    explicit FileRange(FileSpan span) : span_(std::move(span)) {}

    Result<std::string> read(std::uint64_t offset, std::uint64_t size) const override {
        if (offset + size > span_.size)
            return failure(tooShort);
        return span_.file->read(span_.offset + offset, size);
    }

private:
    FileSpan span_;
};

/// Integers of varying length. They can only be decoded from the start, so where each block begins is kept.
class VarintField final : public ByteSource {
public:
    VarintField(FileSpan span, ElementType element)
        : span_(std::move(span)), width_(std::clamp((elementBits(element) + 7) / 8, 1U, 8U)) {}

    Result<std::string> read(std::uint64_t offset, std::uint64_t size) const override {
        const std::scoped_lock lock(mutex_);
        const std::uint64_t blockBytes = blockLength * width_;
        std::string bytes;
        std::uint64_t block = std::min<std::uint64_t>(offset / blockBytes, starts_.size() - 1);
        for (; bytes.size() < size; ++block) {
            Result<std::string> decoded = decode(block);
            if (!decoded)
                return decoded;
            const std::uint64_t within = offset + bytes.size() - block * blockBytes;
            if (within < decoded->size())
                bytes.append(*decoded, within, size - bytes.size());
            if (bytes.size() < size && decoded->size() < blockBytes)
                return failure(tooShort);
        }
        return bytes;
    }

private:
    static constexpr std::uint64_t blockLength = 1U << 15U;
    static constexpr std::uint64_t longestVarint = 10;

    Result<std::string> decode(std::uint64_t block) const {
        const std::uint64_t start = starts_[block];
        Result<std::string> encoded =
            span_.file->read(span_.offset + start, std::min(blockLength * longestVarint, span_.size - start));
        if (!encoded)
            return encoded;
        google::protobuf::io::CodedInputStream stream(reinterpret_cast<const std::uint8_t*>(encoded->data()),
                                                      static_cast<int>(encoded->size()));
        std::string bytes;
        for (std::uint64_t number = 0; bytes.size() < blockLength * width_ && stream.ReadVarint64(&number);)
            appendLittleEndian(bytes, std::array{number}, width_);
        if (block + 1 == starts_.size() && bytes.size() == blockLength * width_)
            starts_.push_back(start + static_cast<std::uint64_t>(stream.CurrentPosition()));
        return bytes;
    }

    FileSpan span_;
    std::uint64_t width_;
    mutable std::mutex mutex_;
    mutable std::vector<std::uint64_t> starts_{0};
};

class SuppliedFile final : public DataFile {
public:
    SuppliedFile(std::shared_ptr<const ByteSource> elements, std::uint64_t size)
        : elements_(std::move(elements)), size_(size) {}

    const fs::path& path() const override { return noPath_; }
    std::uint64_t size() const override { return size_; }
    Result<std::string> read(std::uint64_t offset, std::uint64_t size) const override {
        return elements_->read(offset, size);
    }

private:
    std::shared_ptr<const ByteSource> elements_;
    std::uint64_t size_;
    fs::path noPath_;
};

std::optional<SkippedData> skippedData(const TensorProto& proto, std::uint64_t fileSize) {
    const std::vector<std::string> records = unknownFields(proto.unknown_fields(), skippedDataField);
    if (records.empty() || records.back().size() != sizeof(SkippedData))
        return std::nullopt;
    SkippedData data;
    std::memcpy(&data, records.back().data(), sizeof data);
    // The file itself could hold a field of that number.
    const bool inside = data.tagOffset <= data.offset && data.offset <= data.end && data.end <= fileSize;
    return inside ? std::optional(data) : std::nullopt;
}

std::map<std::string, std::string> externalKeys(const TensorProto& proto) {
    std::map<std::string, std::string> keys;
    for (const onnx::StringStringEntryProto& entry : proto.external_data())
        keys[entry.key()] = entry.value();
    return keys;
}

bool parseSize(const std::string& text, std::uint64_t& size) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
    return error == std::errc() && end == text.data() + text.size();
}

} // namespace

std::string heldBytes(const TensorProto& proto) {
    if (proto.has_raw_data())
        return proto.raw_data();
    const std::size_t width = (elementBits(elementTypeFromOnnx(proto.data_type())) + 7) / 8;
    std::string bytes;
    appendLittleEndian(bytes, proto.float_data(), width);
    appendLittleEndian(bytes, proto.double_data(), width);
    appendLittleEndian(bytes, proto.int32_data(), width);
    appendLittleEndian(bytes, proto.int64_data(), width);
    appendLittleEndian(bytes, proto.uint64_data(), width);
    return bytes;
}

TensorReader::TensorReader(const fs::path& modelPath, DataFile::Open open)
    : open_(open),
      folder_((fs::current_path() / modelPath).parent_path()),
      modelFile_(open(folder_ / modelPath.filename())) {}

TensorReader::TensorReader(std::shared_ptr<const DataFile> model, const fs::path& folder, DataFile::Open open)
    : open_(open), folder_(folder.empty() ? folder : fs::absolute(folder)), modelFile_(std::move(model)) {}

std::shared_ptr<const Tensor> TensorReader::read(const TensorProto& proto) {
    auto tensor = std::make_shared<Tensor>();
    tensor->element = elementTypeFromOnnx(proto.data_type());
    tensor->shape.assign(proto.dims().begin(), proto.dims().end());
    const Result<std::optional<DataOnDisk>> onDisk = locate(proto);
    if (!onDisk) {
        tensor->storage = Tensor::Absent{onDisk.error().message, externalKeys(proto)["location"]};
    } else if (*onDisk && (*onDisk)->isRaw()) {
        tensor->storage = std::make_shared<const FileRange>((*onDisk)->span);
    } else if (*onDisk) {
        tensor->storage = std::make_shared<const VarintField>((*onDisk)->span, tensor->element);
    } else if (tensor->element == ElementType::String) {
        tensor->storage = Tensor::Strings(proto.string_data().begin(), proto.string_data().end());
    } else {
        tensor->storage = heldBytes(proto);
    }
    return tensor;
}

std::shared_ptr<const Tensor> TensorReader::read(const onnx::SparseTensorProto& proto) {
    auto tensor = std::make_shared<Tensor>();
    tensor->element = elementTypeFromOnnx(proto.values().data_type());
    tensor->shape.assign(proto.dims().begin(), proto.dims().end());
    tensor->storage = Tensor::Sparse{read(proto.values()), read(proto.indices())};
    return tensor;
}

Result<std::optional<DataOnDisk>> TensorReader::locate(const TensorProto& proto) {
    const std::optional<SkippedData> data = skippedData(proto, modelFile_->size());
    if (data && data->supplied > 0 && data->supplied <= supplied_.size())
        return DataOnDisk{supplied_[data->supplied - 1], TensorProto::kRawDataFieldNumber};
    if (proto.data_location() == TensorProto::EXTERNAL) {
        return locateExternal(proto).map([](const FileSpan& span) {
            return std::optional(DataOnDisk{span, TensorProto::kRawDataFieldNumber});
        });
    }
    if (!data)
        return std::nullopt;
    return DataOnDisk{{modelFile_, data->offset, data->end - data->offset},
                      static_cast<std::uint32_t>(data->fieldNumber)};
}

Result<FileSpan> TensorReader::locateExternal(const TensorProto& proto) {
    std::map<std::string, std::string> keys = externalKeys(proto);
    ExternalFile& external = externalFile(keys["location"]);
    if (external.file) {
        const std::uint64_t fileSize = external.file->size();
        std::uint64_t offset = 0;
        bool inside = (!keys.contains("offset") || parseSize(keys["offset"], offset)) && offset <= fileSize;
        std::uint64_t size = 0;
        inside = inside && (!keys.contains("length") || parseSize(keys["length"], size));
        const Tensor shaped{
            elementTypeFromOnnx(proto.data_type()), {proto.dims().begin(), proto.dims().end()}, {}};
        const std::uint64_t needed = byteCount(shaped.element, shaped.elementCount());
        // Runtimes take a length of 0 for none, and then go by the shape.
        if (size == 0)
            size = elementBits(shaped.element) == 0 ? fileSize - offset : needed;
        if (inside && needed <= size && size <= fileSize - offset)
            return FileSpan{external.file, offset, size};
        external.fault = "is shorter than the model says";
    }
    ++external.tensorsLost;
    return failure(fmt::format("external data file '{}' {}", printable(keys["location"]), external.fault));
}

TensorReader::ExternalFile& TensorReader::externalFile(const std::string& location) {
    const auto [entry, isNew] = externalFiles_.try_emplace(location);
    ExternalFile& external = entry->second;
    if (!isNew)
        return external;
    const fs::path relative(location);
    const fs::path file = folder_ / relative;
    std::error_code absent;
    external.exists = !folder_.empty() && fs::is_regular_file(file, absent);
    // A model cache links both the model and its data into one folder of blobs.
    const auto isNear = [&] {
        return liesUnder(file, folder_) ||
               liesUnder(file, fs::canonical(modelFile_->path(), absent).parent_path());
    };
    if (relative.has_root_path() || std::find(relative.begin(), relative.end(), "..") != relative.end())
        external.fault = "lies outside the model's folder and is not read";
    else if (folder_.empty())
        external.fault = "is not read without the folder that holds it";
    else if (!external.exists)
        external.fault = "is missing";
    else if (!isNear())
        external.fault = "is a link to a file outside the model's folder and is not read";
    else
        external.file = open_(file);
    return external;
}

void TensorReader::supply(std::shared_ptr<const ByteSource> elements, TensorProto& proto) {
    const Tensor shaped{
        elementTypeFromOnnx(proto.data_type()), {proto.dims().begin(), proto.dims().end()}, {}};
    const std::uint64_t size = byteCount(shaped.element, shaped.elementCount());
    supplied_.push_back({std::make_shared<const SuppliedFile>(std::move(elements), size), 0, size});
    const auto record =
        std::bit_cast<std::array<char, sizeof(SkippedData)>>(SkippedData{.supplied = supplied_.size()});
    proto.mutable_unknown_fields()->AddLengthDelimited(skippedDataField,
                                                       std::string(record.data(), record.size()));
}

TensorReader TensorReader::forDerivedModel() const {
    TensorReader reader = *this;
    for (auto& entry : reader.externalFiles_)
        entry.second.tensorsLost = 0;
    return reader;
}

std::vector<fs::path> TensorReader::files() const {
    std::vector<fs::path> paths{modelFile_->path()};
    for (const auto& entry : externalFiles_) {
        if (entry.second.exists)
            paths.push_back(folder_ / entry.first);
    }
    return paths;
}

std::vector<ModelWarning> TensorReader::warnings(std::span<const Value> values) const {
    std::map<std::string_view, ValueId> firstLost;
    for (const Value& value : values) {
        if (const auto* absent = value.tensor ? std::get_if<Tensor::Absent>(&value.tensor->storage) : nullptr)
            firstLost.try_emplace(absent->location, value.id);
    }
    std::vector<ModelWarning> warnings;
    for (const auto& [location, external] : externalFiles_) {
        if (external.tensorsLost > 0) {
            warnings.push_back(
                {ModelWarning::Kind::MissingData,
                 fmt::format("external data file '{}' {}, so the values of {} are unknown",
                             printable(location), external.fault, counted(external.tensorsLost, "tensor")),
                 {},
                 firstLost[location]});
        }
    }
    return warnings;
}

} // namespace opscope
