#include "core/io/save_model.h"

#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/graph/encoding.h"
#include "core/io/assembly.h"
#include "core/io/model_check.h"
#include "core/io/model_source.h"
#include "core/io/skim.h"
#include "core/io/splicing.h"
#include "core/io/text_forms.h"

#include <fmt/format.h>

namespace opscope {
namespace {

namespace fs = std::filesystem;
using onnx::TensorProto;

/// Runtimes read small tensors, such as shapes, during inference, and only from inside the model.
constexpr std::uint64_t largestInsideTensor = 1024;

void clearData(TensorProto& tensor) {
    tensor.mutable_unknown_fields()->DeleteByNumber(skippedDataField);
    if (tensor.data_location() == TensorProto::EXTERNAL) {
        tensor.clear_data_location();
        tensor.clear_external_data();
    }
}

/// Decides where the data of each tensor of an assembled model goes.
class WeightLayout {
public:
    WeightLayout(const Model& source, onnx::ModelProto& proto)
        : proto_(proto), reader_(source.source->tensors) {
        forEachTensor(proto, [&](TensorProto& tensor, TensorRole role) { survey(tensor, role); });
    }

    const std::vector<std::string>& absentWeights() const { return absent_; }
    const std::string& whyAbsent() const { return whyAbsent_; }

    /// An upper bound that is off by a few bytes for each weight.
    std::uint64_t sizeInside() const {
        std::uint64_t size = proto_.ByteSizeLong();
        for (const Weight& weight : weights_)
            size += weight.onDisk ? weight.onDisk->span.size : 0;
        return size;
    }

    /// Not one that absent weights refer to: they would seem to be there.
    std::string dataFileName(const fs::path& model) const {
        std::string name = model.filename().string() + ".data";
        for (int number = 2; absentFiles_.contains(name); ++number)
            name = fmt::format("{}.{}.data", model.filename().string(), number);
        return name;
    }

    Result<void> place(WeightPlace wanted, bool isTooLarge, const std::string& dataFile) {
        for (const Weight& weight : weights_) {
            const std::uint64_t size =
                weight.onDisk ? weight.onDisk->span.size : heldBytes(*weight.proto).size();
            const bool isMovable = size > largestInsideTensor && weight.role != TensorRole::SparsePart;
            const bool goesOut =
                (wanted == WeightPlace::AsInSource &&
                 weight.proto->data_location() == TensorProto::EXTERNAL) ||
                (isMovable && wanted == WeightPlace::External && weight.role == TensorRole::Initializer) ||
                (isMovable && isTooLarge);
            if (goesOut) {
                if (Result<void> moved = moveOut(weight, dataFile); !moved)
                    return moved;
            } else if (weight.onDisk) {
                clearData(*weight.proto);
                weight.proto->mutable_unknown_fields()->AddLengthDelimited(skippedDataField,
                                                                           insertMark(inserts_.size()));
                inserts_.push_back({weight.onDisk->fieldNumber, weight.onDisk->span});
            }
        }
        return {};
    }

    Pieces modelFile() const { return splice(proto_.SerializeAsString(), inserts_); }
    const std::optional<Pieces>& dataFile() const { return data_; }

private:
    struct Weight {
        TensorProto* proto;
        TensorRole role;
        std::optional<DataOnDisk> onDisk;
    };

    void survey(TensorProto& tensor, TensorRole role) {
        const Result<std::optional<DataOnDisk>> onDisk = reader_.locate(tensor);
        if (!onDisk) {
            absent_.push_back(tensor.name().empty() ? "(a Constant's value)" : tensor.name());
            whyAbsent_ = onDisk.error().message;
            for (const onnx::StringStringEntryProto& entry : tensor.external_data()) {
                if (entry.key() == "location")
                    absentFiles_.insert(fs::path(entry.value()).lexically_normal().string());
            }
        } else if (*onDisk || (tensor.ByteSizeLong() > largestInsideTensor &&
                               heldBytes(tensor).size() > largestInsideTensor)) {
            weights_.push_back({&tensor, role, *onDisk});
        }
    }

    Result<void> moveOut(const Weight& weight, const std::string& dataFile) {
        TensorProto& tensor = *weight.proto;
        Pieces bytes;
        if (!weight.onDisk) {
            bytes.add(heldBytes(tensor));
        } else if (weight.onDisk->isRaw()) {
            bytes.add(weight.onDisk->span);
        } else {
            const std::shared_ptr<const Tensor> varints = reader_.read(tensor);
            Result<std::string> decoded = std::get<std::shared_ptr<const ByteSource>>(varints->storage)
                                              ->read(0, byteCount(varints->element, varints->elementCount()));
            if (!decoded)
                return errorOf(decoded);
            bytes.add(std::move(*decoded));
        }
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
        tensor.clear_raw_data();
        tensor.clear_float_data();
        tensor.clear_double_data();
        tensor.clear_int32_data();
        tensor.clear_int64_data();
        tensor.clear_uint64_data();
        tensor.set_data_location(TensorProto::EXTERNAL);
        for (const auto& [key, value] : keys) {
            onnx::StringStringEntryProto& entry = *tensor.add_external_data();
            entry.set_key(key);
            entry.set_value(value);
        }
        data_->add(std::move(bytes));
        return {};
    }

    onnx::ModelProto& proto_;
    TensorReader reader_;
    std::vector<Weight> weights_;
    std::vector<std::string> absent_;
    std::set<std::string> absentFiles_;
    std::string whyAbsent_;
    std::vector<Insert> inserts_;
    std::optional<Pieces> data_;
};

bool passesChecker(const ModelPtr& model) {
    std::call_once(model->source->checked, [&] {
        google::protobuf::Arena arena;
        auto& proto = newMessage<onnx::ModelProto>(arena);
        model->source->passesChecker = assemble({model}, proto) && !checkerComplaint(proto);
    });
    return model->source->passesChecker;
}

/// Runtimes accept much that the checker does not, such as their own operators in ONNX's domain. So only a
/// fault that is new blocks the write.
Result<void> check(const ModelPtr& source, const onnx::ModelProto& proto, Saved& saved,
                   const Control& control) {
    google::protobuf::Arena arena;
    const std::optional<std::string> complaint =
        checkerComplaint(newMessage<onnx::ModelProto>(arena) = proto, control);
    if (control.stopped())
        return cancelled();
    if (!complaint)
        return {};
    if (passesChecker(source->source->original ? source->source->original : source))
        return failure("ONNX's checker refuses the result: " + *complaint);
    saved.warnings.push_back("ONNX's checker refuses the source model, and the result too: " + *complaint);
    return {};
}

} // namespace

Result<Saved> stageModel(const Blueprint& blueprint, const fs::path& path, const SaveOptions& options,
                         StagedFiles& files, const Control& control) {
    if (hasTextEnding(path))
        return failure(fmt::format("cannot write {}: its ending stands for text, and models are written in "
                                   "binary; end the name in .onnx",
                                   printable(path.string())));
    google::protobuf::Arena arena;
    auto& proto = newMessage<onnx::ModelProto>(arena);
    Saved saved{.files = {path}};
    if (const auto assembled = assemble(blueprint, proto); !assembled)
        return errorOf(assembled);
    WeightLayout layout(*blueprint.source, proto);
    saved.absentWeights = layout.absentWeights();
    if (!saved.absentWeights.empty() && !options.keepsAbsentWeights)
        return failure(fmt::format("the {}, so there are no values for {}", layout.whyAbsent(),
                                   quotedList(saved.absentWeights)));
    if (const Result<void> checked = check(blueprint.source, proto, saved, control); !checked)
        return errorOf(checked);

    const bool isTooLarge = layout.sizeInside() > options.largestFile;
    const fs::path dataPath = path.parent_path() / layout.dataFileName(path);
    if (const Result<void> placed = layout.place(options.weights, isTooLarge, dataPath.filename().string());
        !placed)
        return errorOf(placed);
    if (isTooLarge && options.weights == WeightPlace::Inside && layout.dataFile())
        saved.warnings.push_back("the weights do not fit in one file, so they are in " +
                                 printable(dataPath.filename().string()));

    const auto stage = [&](const fs::path& target, const Pieces& pieces) {
        saved.bytes += pieces.size();
        return files.add(target, [&](std::ostream& file) { return pieces.write(file, control); });
    };
    Result<void> staged = stage(path, layout.modelFile());
    if (staged && layout.dataFile()) {
        saved.files.push_back(dataPath);
        staged = stage(dataPath, *layout.dataFile());
    }
    if (!staged)
        return errorOf(staged);
    if (control.stopped())
        return cancelled();
    return saved;
}

Result<Saved> saveModel(const Blueprint& blueprint, const fs::path& path, const SaveOptions& options,
                        const Control& control) {
    StagedFiles files(filesOf(*blueprint.source));
    Result<Saved> saved = stageModel(blueprint, path, options, files, control);
    if (!saved)
        return saved;
    if (const Result<void> committed = files.commit(); !committed)
        return errorOf(committed);
    if (!saved->absentWeights.empty())
        saved->warnings.push_back(absentWeightsWarning(saved->absentWeights));
    return saved;
}

Result<Saved> saveModel(const ModelPtr& model, const fs::path& path, const SaveOptions& options,
                        const Control& control) {
    return saveModel(Blueprint{model}, path, options, control);
}

std::vector<fs::path> filesOf(const Model& model) {
    return model.source->tensors.files();
}

std::string absentWeightsWarning(const std::vector<std::string>& names) {
    return fmt::format(
        "the values of {} are absent, and stay references to the source's missing external data",
        quotedList(names));
}

Result<Footprint> footprintOf(const Blueprint& blueprint) {
    google::protobuf::Arena arena;
    auto& proto = newMessage<onnx::ModelProto>(arena);
    if (const auto assembled = assemble(blueprint, proto); !assembled)
        return errorOf(assembled);
    const WeightLayout layout(*blueprint.source, proto);
    return Footprint{layout.sizeInside(), layout.absentWeights()};
}

} // namespace opscope
