#include "core/io/tensor_reader.h"

#include "core/base/input_file.h"
#include "core/base/text.h"
#include "core/io/newer_fields.h"
#include "core/io/skim.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

namespace opscope {

namespace fs = std::filesystem;

/// A file that is opened anew for each read: mapping it would raise SIGBUS once an exporter overwrites it.
class WeightFile {
public:
    explicit WeightFile(fs::path path) : path_(std::move(path)), stamp_(stamp()) {}

    std::uint64_t size() const { return stamp_.first; }

    Result<std::string> read(std::uint64_t offset, std::uint64_t size) const {
        const std::string name = printable(path_.filename().string());
        Result<std::ifstream> file = openInputFile(path_);
        if (!file)
            return failure(name + ": " + file.error().message);
        std::string bytes(size, '\0');
        file->seekg(static_cast<std::streamoff>(offset))
            .read(bytes.data(), static_cast<std::streamsize>(size));
        if (!*file || stamp() != stamp_)
            return failure(name + " has changed since the model was opened");
        return bytes;
    }

private:
    std::pair<std::uint64_t, fs::file_time_type> stamp() const {
        std::error_code reportedByRead;
        return {fs::file_size(path_, reportedByRead), fs::last_write_time(path_, reportedByRead)};
    }

    fs::path path_;
    std::pair<std::uint64_t, fs::file_time_type> stamp_;
};

namespace {

using onnx::TensorProto;

constexpr const char* tooShort = "the tensor's data is shorter than its shape says";

template <typename Field>
void appendLittleEndian(std::string& bytes, const Field& field, std::size_t width) {
    static_assert(std::endian::native == std::endian::little);
    for (const auto element : field)
        bytes.append(reinterpret_cast<const char*>(&element), std::min(width, sizeof element));
}

/// The tensor's data, whichever field holds it, as raw_data would have it.
std::string rawBytes(const TensorProto& proto, ElementType element) {
    if (proto.has_raw_data())
        return proto.raw_data();
    const std::size_t width = (elementBits(element) + 7) / 8;
    std::string bytes;
    appendLittleEndian(bytes, proto.float_data(), width);
    appendLittleEndian(bytes, proto.double_data(), width);
    appendLittleEndian(bytes, proto.int32_data(), width);
    appendLittleEndian(bytes, proto.int64_data(), width);
    appendLittleEndian(bytes, proto.uint64_data(), width);
    return bytes;
}

class FileRange final : public ByteSource {
public:
    FileRange(std::shared_ptr<const WeightFile> file, std::uint64_t offset, std::uint64_t size)
        : file_(std::move(file)), offset_(offset), size_(size) {}

    Result<std::string> read(std::uint64_t offset, std::uint64_t size) const override {
        if (offset + size > size_)
            return failure(tooShort);
        return file_->read(offset_ + offset, size);
    }

private:
    std::shared_ptr<const WeightFile> file_;
    std::uint64_t offset_;
    std::uint64_t size_;
};

/// Integers of varying length, which can only be decoded from the start.
class VarintField final : public ByteSource {
public:
    VarintField(std::shared_ptr<const WeightFile> file, const SkippedData& field, ElementType element)
        : file_(std::move(file)), field_(field), element_(element) {}

    Result<std::string> read(std::uint64_t offset, std::uint64_t size) const override {
        Result<std::string> encoded = file_->read(field_.tagOffset, field_.end - field_.tagOffset);
        if (!encoded)
            return encoded;
        TensorProto proto;
        if (!proto.ParseFromString(*encoded))
            return failure("the tensor's data cannot be decoded");
        const std::string bytes = rawBytes(proto, element_);
        if (offset + size > bytes.size())
            return failure(tooShort);
        return bytes.substr(offset, size);
    }

private:
    std::shared_ptr<const WeightFile> file_;
    SkippedData field_;
    ElementType element_;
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

bool parseSize(const std::string& text, std::uint64_t& size) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
    return error == std::errc() && end == text.data() + text.size();
}

} // namespace

TensorReader::TensorReader(const fs::path& modelPath)
    : folder_(fs::absolute(modelPath).parent_path()),
      modelFile_(std::make_shared<WeightFile>(fs::absolute(modelPath))) {}

std::shared_ptr<const Tensor> TensorReader::read(const TensorProto& proto) {
    auto tensor = std::make_shared<Tensor>();
    tensor->element = elementTypeFromOnnx(proto.data_type());
    tensor->shape.assign(proto.dims().begin(), proto.dims().end());
    if (proto.data_location() == TensorProto::EXTERNAL) {
        locateExternal(proto, *tensor);
    } else if (const std::optional<SkippedData> data = skippedData(proto, modelFile_->size())) {
        const bool rawLayout = data->fieldNumber == TensorProto::kRawDataFieldNumber ||
                               data->fieldNumber == TensorProto::kFloatDataFieldNumber ||
                               data->fieldNumber == TensorProto::kDoubleDataFieldNumber;
        if (rawLayout)
            tensor->storage =
                std::make_shared<const FileRange>(modelFile_, data->offset, data->end - data->offset);
        else
            tensor->storage = std::make_shared<const VarintField>(modelFile_, *data, tensor->element);
    } else if (tensor->element == ElementType::String) {
        tensor->storage = Tensor::Strings(proto.string_data().begin(), proto.string_data().end());
    } else {
        tensor->storage = rawBytes(proto, tensor->element);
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

void TensorReader::locateExternal(const TensorProto& proto, Tensor& tensor) {
    std::map<std::string, std::string> keys;
    for (const onnx::StringStringEntryProto& entry : proto.external_data())
        keys[entry.key()] = entry.value();
    ExternalFile& external = externalFile(keys["location"]);
    if (external.file) {
        const std::uint64_t fileSize = external.file->size();
        std::uint64_t offset = 0;
        bool inside = (!keys.contains("offset") || parseSize(keys["offset"], offset)) && offset <= fileSize;
        std::uint64_t size = fileSize - offset;
        inside = inside && (!keys.contains("length") || parseSize(keys["length"], size)) &&
                 size <= fileSize - offset;
        if (inside) {
            tensor.storage = std::make_shared<const FileRange>(external.file, offset, size);
            return;
        }
        external.fault = "is shorter than the model says";
    }
    ++external.tensorsLost;
    tensor.storage = Tensor::Absent{
        fmt::format("external data file '{}' {}", printable(keys["location"]), external.fault)};
}

TensorReader::ExternalFile& TensorReader::externalFile(const std::string& location) {
    const auto [entry, isNew] = externalFiles_.try_emplace(location);
    ExternalFile& external = entry->second;
    if (!isNew)
        return external;
    // The check is on the text, not on where links lead: model caches keep their files as links.
    const fs::path relative(location);
    std::error_code error;
    if (relative.has_root_path() || std::find(relative.begin(), relative.end(), "..") != relative.end())
        external.fault = "lies outside the model's folder and is not read";
    else if (!fs::is_regular_file(folder_ / relative, error))
        external.fault = "is missing";
    else
        external.file = std::make_shared<WeightFile>(folder_ / relative);
    return external;
}

std::vector<ModelWarning> TensorReader::warnings() const {
    std::vector<ModelWarning> warnings;
    for (const auto& [location, external] : externalFiles_) {
        if (external.tensorsLost > 0) {
            warnings.push_back(
                {ModelWarning::Kind::MissingData,
                 fmt::format("external data file '{}' {}, so the values of {} are unknown",
                             printable(location), external.fault, counted(external.tensorsLost, "tensor")),
                 {}});
        }
    }
    return warnings;
}

} // namespace opscope
