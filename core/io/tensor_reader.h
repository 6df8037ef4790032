#pragma once

#include "core/graph/model.h"

#include <onnx/onnx_pb.h>

#include <map>

namespace opscope {

class WeightFile;

/// Turns the tensors of one skimmed model into Tensors that know where their elements are.
class TensorReader {
public:
    explicit TensorReader(const std::filesystem::path& modelPath);

    std::shared_ptr<const Tensor> read(const onnx::TensorProto& proto);
    std::shared_ptr<const Tensor> read(const onnx::SparseTensorProto& proto);

    /// One for each external file that some tensor could not be found in.
    std::vector<ModelWarning> warnings() const;

private:
    struct ExternalFile {
        std::shared_ptr<const WeightFile> file;
        std::string fault;
        std::size_t tensorsLost = 0;
    };

    void locateExternal(const onnx::TensorProto& proto, Tensor& tensor);
    ExternalFile& externalFile(const std::string& location);

    std::filesystem::path folder_;
    std::shared_ptr<const WeightFile> modelFile_;
    std::map<std::string, ExternalFile> externalFiles_;
};

} // namespace opscope
