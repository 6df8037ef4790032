#pragma once

#include "core/io/save_model.h"
#include "core/io/splicing.h"
#include "core/onnx/proto_visitor.h"
#include "core/onnx/tensor_reader.h"

namespace opscope {

/// Decides where the data of each tensor of an assembled model goes.
class WeightLayout {
public:
    WeightLayout(TensorReader reader, onnx::ModelProto& proto);

    const std::vector<std::string>& absentWeights() const { return absent_; }
    const std::string& whyAbsent() const { return whyAbsent_; }

    /// An upper bound that is off by a few bytes for each weight.
    std::uint64_t sizeInside() const { return proto_.ByteSizeLong() + bytesOnDisk_; }

    /// The name avoids those of missing files, or the absent weights would seem to be in the new file.
    std::string dataFileName(const std::filesystem::path& model) const;

    Result<void> place(WeightPlace wanted, bool isTooLarge, const std::string& dataFile);

    FileContents modelFile() const { return splice(proto_.SerializeAsString(), inserts_); }
    const std::optional<FileContents>& dataFile() const { return data_; }

private:
    void survey(const onnx::TensorProto& tensor);
    Result<FileContents> rawBytes(const onnx::TensorProto& tensor, const std::optional<DataOnDisk>& onDisk);
    void moveOut(onnx::TensorProto& tensor, FileContents bytes, const std::string& dataFile);

    onnx::ModelProto& proto_;
    TensorReader reader_;
    std::uint64_t bytesOnDisk_ = 0;
    std::vector<std::string> absent_;
    std::set<std::string> absentFiles_;
    std::string whyAbsent_;
    std::vector<Insert> inserts_;
    std::optional<FileContents> data_;
};

} // namespace opscope
