#pragma once

#include "core/graph/model.h"
#include "core/onnx/data_file.h"

#include <onnx/onnx_pb.h>

#include <map>

namespace opscope {

/// The contents of a tensor's data field, in the model's file or an external one.
struct DataOnDisk {
    FileSpan span;
    std::uint32_t fieldNumber = 0;

    /// Whether it is laid out as raw_data is, and not as varints.
    bool isRaw() const {
        return fieldNumber == onnx::TensorProto::kRawDataFieldNumber ||
               fieldNumber == onnx::TensorProto::kFloatDataFieldNumber ||
               fieldNumber == onnx::TensorProto::kDoubleDataFieldNumber;
    }
};

/// The numbers that the message itself holds, in whichever field, as raw_data would have them.
std::string heldBytes(const onnx::TensorProto& proto);

/// Turns the tensors of one skimmed model into Tensors that know where their elements are.
class TensorReader {
public:
    TensorReader(const std::filesystem::path& modelPath, DataFile::Open open);
    /// For a model in memory. If `folder` is empty, its external data is absent.
    TensorReader(std::shared_ptr<const DataFile> model, const std::filesystem::path& folder,
                 DataFile::Open open);

    std::shared_ptr<const Tensor> read(const onnx::TensorProto& proto);
    std::shared_ptr<const Tensor> read(const onnx::SparseTensorProto& proto);

    /// Nothing for a tensor that holds its data itself, and an error for one whose data is absent.
    Result<std::optional<DataOnDisk>> locate(const onnx::TensorProto& proto);

    /// Makes `proto` point to elements that are in none of the model's files.
    void supply(std::shared_ptr<const ByteSource> elements, onnx::TensorProto& proto);

    /// A copy that knows the files as this reader found them, but counts missing tensors from zero again.
    TensorReader forDerivedModel() const;
    /// Whether the model's file is on disk, and as this reader found it.
    bool hasItsFile() const { return !modelFile_->path().empty() && modelFile_->read(0, 0).has_value(); }
    /// The model's file, which is empty for one in memory, then the external files that exist, read or not.
    std::vector<std::filesystem::path> files() const;

    /// One for each external file that some tensor could not be found in.
    std::vector<ModelWarning> warnings(std::span<const Value> values) const;

private:
    struct ExternalFile {
        std::shared_ptr<const DataFile> file;
        std::string fault;
        bool exists = false;
        std::size_t tensorsLost = 0;
    };

    Result<FileSpan> locateExternal(const onnx::TensorProto& proto);
    ExternalFile& externalFile(const std::string& location);

    DataFile::Open open_;
    std::filesystem::path folder_;
    std::shared_ptr<const DataFile> modelFile_;
    std::map<std::string, ExternalFile> externalFiles_;
    std::vector<FileSpan> supplied_;
};

} // namespace opscope
