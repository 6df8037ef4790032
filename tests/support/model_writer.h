#pragma once

#include "core/graph/model.h"

namespace onnx {
class ModelProto;
class NodeProto;
} // namespace onnx

namespace opscope::testing {

/// Makes an ONNX file a node at a time.
class ModelWriter {
public:
    using Names = std::vector<std::string>;

    explicit ModelWriter(int opset = 13);
    ModelWriter(ModelWriter&&) noexcept;
    ~ModelWriter();

    /// A float32 input. A size below zero is the symbol "n".
    ModelWriter& input(const std::string& name, const std::vector<std::int64_t>& shape = {4});
    ModelWriter& output(const std::string& name);
    ModelWriter& weight(const std::string& name, const std::vector<std::int64_t>& shape,
                        const std::vector<float>& elements);
    onnx::NodeProto& node(const std::string& type, const Names& inputs, const Names& outputs,
                          const std::string& name = {});

    onnx::ModelProto& proto() { return *proto_; }
    void save(const std::filesystem::path& path) const;
    /// Through a file that lasts as long as the program.
    ModelPtr load() const;

private:
    std::unique_ptr<onnx::ModelProto> proto_;
};

/// A transformer of `layers` identical layers, with a residual stream, shape arithmetic and a mask that all
/// read.
ModelWriter transformer(int layers);

/// How many nodes each of its layers has.
constexpr int nodesPerLayer = 40;

/// A chain of `count` MatMuls whose weights, `bytesEach` of zeros, lie inline. It may pass Protobuf's 2 GB,
/// and takes next to no room on a disk that knows sparse files. The last float of each weight is its number.
void saveHeavyModel(const std::filesystem::path& path, int count, std::uint64_t bytesEach);

} // namespace opscope::testing
