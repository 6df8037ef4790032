#include "core/io/weight_layout.h"

#include "core/graph/encoding.h"
#include "core/onnx/model_source.h"
#include "core/onnx/proto_making.h"
#include "core/onnx/structure.h"

#include <fmt/format.h>

namespace opscope {
namespace {

namespace fs = std::filesystem;
using onnx::TensorProto;

/// Runtimes read small tensors, such as scales, while they load, and only from inside the model.
constexpr std::uint64_t largestInsideTensor = 1024;

/// Likewise for shapes, axes, pads and the sizes of a Split, which may be longer.
bool mayBeReadAtLoad(const TensorProto& tensor, std::uint64_t size) {
    constexpr std::uint64_t longestList = 1U << 20U;
    return (tensor.data_type() == TensorProto::INT64 || tensor.data_type() == TensorProto::INT32) &&
           tensor.dims_size() <= 1 && size <= longestList;
}

std::uint64_t sizeOf(const TensorProto& tensor, const std::optional<DataOnDisk>& onDisk) {
    if (onDisk)
        return onDisk->span.size;
    return tensor.has_raw_data() ? tensor.raw_data().size() : heldBytes(tensor).size();
}

} // namespace

WeightLayout::WeightLayout(TensorReader reader, onnx::ModelProto& proto)
    : proto_(proto), reader_(std::move(reader)) {
    ProtoVisitor{[&](TensorProto& tensor, TensorRole) { survey(tensor); }}.visit(proto);
}

void WeightLayout::survey(const TensorProto& tensor) {
    const Result<std::optional<DataOnDisk>> onDisk = reader_.locate(tensor);
    if (onDisk) {
        bytesOnDisk_ += *onDisk ? (*onDisk)->span.size : 0;
        return;
    }
    absent_.push_back(tensor.name().empty() ? "(a Constant's value)" : tensor.name());
    whyAbsent_ = onDisk.error().message;
    for (const onnx::StringStringEntryProto& entry : tensor.external_data()) {
        if (entry.key() == "location")
            absentFiles_.insert(fs::path(entry.value()).lexically_normal().string());
    }
}

std::string WeightLayout::dataFileName(const fs::path& model) const {
    std::string name = model.filename().string() + ".data";
    for (int number = 2; absentFiles_.contains(name); ++number)
        name = fmt::format("{}.{}.data", model.filename().string(), number);
    return name;
}

Result<void> WeightLayout::place(WeightPlace wanted, bool isTooLarge, const std::string& dataFile) {
    Result<void> placed;
    const auto placeOne = [&](TensorProto& tensor, TensorRole role) {
        const Result<std::optional<DataOnDisk>> onDisk = reader_.locate(tensor);
        if (!onDisk || !placed)
            return;
        const std::uint64_t size = sizeOf(tensor, *onDisk);
        const bool isMovable = size > largestInsideTensor && role != TensorRole::SparsePart;
        const bool goesOut =
            (wanted == WeightPlace::AsInSource && tensor.data_location() == TensorProto::EXTERNAL) ||
            (isMovable && wanted == WeightPlace::External && role == TensorRole::Initializer) ||
            (isMovable && isTooLarge);
        if (goesOut && !mayBeReadAtLoad(tensor, size)) {
            placed = rawBytes(tensor, *onDisk).map([&](FileContents bytes) {
                moveOut(tensor, std::move(bytes), dataFile);
            });
        } else if (*onDisk) {
            clearData(tensor);
            tensor.mutable_unknown_fields()->AddLengthDelimited(skippedDataField,
                                                                insertMark(inserts_.size()));
            inserts_.push_back({(*onDisk)->fieldNumber, (*onDisk)->span});
        }
    };
    ProtoVisitor{placeOne}.visit(proto_);
    return placed;
}

Result<FileContents> WeightLayout::rawBytes(const TensorProto& tensor,
                                            const std::optional<DataOnDisk>& onDisk) {
    FileContents bytes;
    if (!onDisk) {
        bytes.add(heldBytes(tensor));
    } else if (onDisk->isRaw()) {
        bytes.add(onDisk->span);
    } else {
        const std::shared_ptr<const Tensor> varints = reader_.read(tensor);
        Result<std::string> decoded = std::get<std::shared_ptr<const ByteSource>>(varints->storage)
                                          ->read(0, byteCount(varints->element, varints->elementCount()));
        if (!decoded)
            return errorOf(decoded);
        bytes.add(std::move(*decoded));
    }
    return bytes;
}

void WeightLayout::moveOut(TensorProto& tensor, FileContents bytes, const std::string& dataFile) {
    if (!data_)
        data_.emplace();
    // Runtimes map large weights, which takes offsets that are multiples of the page size.
    const std::uint64_t alignment = bytes.size() >= (1U << 20U) ? 1U << 16U : 64;
    data_->add(std::string((alignment - data_->size() % alignment) % alignment, '\0'));

    std::vector<std::pair<std::string, std::string>> keys{{"location", dataFile},
                                                          {"offset", std::to_string(data_->size())},
                                                          {"length", std::to_string(bytes.size())}};
    for (const onnx::StringStringEntryProto& entry : tensor.external_data()) {
        static const std::set<std::string> aboutTheFile{"location", "offset", "length", "checksum",
                                                        "basepath"};
        if (!aboutTheFile.contains(entry.key()))
            keys.emplace_back(entry.key(), entry.value());
    }
    clearData(tensor);
    // Left over from an earlier save, where the data is inside now.
    tensor.clear_external_data();
    tensor.set_data_location(TensorProto::EXTERNAL);
    for (const auto& [key, value] : keys) {
        onnx::StringStringEntryProto& entry = *tensor.add_external_data();
        entry.set_key(key);
        entry.set_value(value);
    }
    data_->add(std::move(bytes));
}

} // namespace opscope
