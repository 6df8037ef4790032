#include "tests/support/model_writer.h"

#include "tests/support/files.h"

#include <google/protobuf/io/coded_stream.h>
#include <onnx/onnx_pb.h>

#include <array>
#include <atomic>
#include <fstream>

namespace opscope::testing {
namespace {

std::string fieldHeader(std::uint32_t field, std::uint64_t length) {
    using google::protobuf::io::CodedOutputStream;
    std::array<std::uint8_t, 16> bytes{};
    return {bytes.data(), CodedOutputStream::WriteVarint64ToArray(
                              length, CodedOutputStream::WriteTagToArray(field << 3U | 2U, bytes.data()))};
}

void addLayer(ModelWriter& model, const std::string& scope, const std::string& from, const std::string& to) {
    int count = 0;
    const auto add = [&](const std::string& module, const std::string& type,
                         const ModelWriter::Names& inputs) {
        const std::string name = scope + module + type + "_" + std::to_string(count++);
        model.node(type, inputs, {count == nodesPerLayer ? to : name + "_out"}, name);
        return name + "_out";
    };
    const auto linear = [&](const std::string& module, const std::string& input) {
        const std::string name = scope + module + std::to_string(count);
        model.weight(name + ".weight", {4, 4}, std::vector<float>(16))
            .weight(name + ".bias", {4}, std::vector<float>(4));
        return add(module, "Add", {add(module, "MatMul", {input, name + ".weight"}), name + ".bias"});
    };
    const auto norm = [&](const std::string& module, const std::string& input) {
        const std::string centred = add(module, "Sub", {input, add(module, "ReduceMean", {input})});
        return add(module, "Div",
                   {centred, add(module, "Sqrt",
                                 {add(module, "ReduceMean", {add(module, "Mul", {centred, centred})})})});
    };
    const std::string normed = norm("norm1/", from);
    const std::string shape = add("attention/", "Cast", {add("attention/", "Shape", {normed})});
    onnx::AttributeProto& target = *model.proto().mutable_graph()->mutable_node()->rbegin()->add_attribute();
    target.set_name("to");
    target.set_type(onnx::AttributeProto::INT);
    target.set_i(onnx::TensorProto::INT64);
    const auto head = [&] { return add("attention/", "Reshape", {linear("attention/", normed), shape}); };
    const std::string query = head();
    const std::string key = add("attention/", "Transpose", {head()});
    const std::string scores =
        add("attention/", "Softmax",
            {add("attention/", "Add", {add("attention/", "MatMul", {query, key}), "mask"})});
    const std::string mixed = linear("attention/", add("attention/", "MatMul", {scores, head()}));
    const std::string middle = add("", "Add", {from, mixed});
    const std::string wide = linear("mlp/", norm("norm2/", middle));
    const std::string gated =
        add("mlp/", "Tanh", {add("mlp/", "Mul", {wide, add("mlp/", "Sigmoid", {wide})})});
    add("", "Add", {middle, add("mlp/", "Neg", {linear("mlp/", gated)})});
}

} // namespace

ModelWriter::ModelWriter(int opset) : proto_(std::make_unique<onnx::ModelProto>()) {
    proto_->set_ir_version(8);
    proto_->add_opset_import()->set_version(opset);
    proto_->mutable_graph()->set_name("main");
}

ModelWriter::ModelWriter(ModelWriter&&) noexcept = default;
ModelWriter::~ModelWriter() = default;

ModelWriter& ModelWriter::input(const std::string& name, const std::vector<std::int64_t>& shape) {
    onnx::ValueInfoProto& info = *proto_->mutable_graph()->add_input();
    info.set_name(name);
    auto& type = *info.mutable_type()->mutable_tensor_type();
    type.set_elem_type(onnx::TensorProto::FLOAT);
    for (const std::int64_t size : shape) {
        if (size < 0)
            type.mutable_shape()->add_dim()->set_dim_param("n");
        else
            type.mutable_shape()->add_dim()->set_dim_value(size);
    }
    return *this;
}

ModelWriter& ModelWriter::output(const std::string& name) {
    proto_->mutable_graph()->add_output()->set_name(name);
    return *this;
}

ModelWriter& ModelWriter::weight(const std::string& name, const std::vector<std::int64_t>& shape,
                                 const std::vector<float>& elements) {
    onnx::TensorProto& tensor = *proto_->mutable_graph()->add_initializer();
    tensor.set_name(name);
    tensor.set_data_type(onnx::TensorProto::FLOAT);
    tensor.mutable_dims()->Add(shape.begin(), shape.end());
    tensor.set_raw_data(
        std::string(reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(float)));
    return *this;
}

onnx::NodeProto& ModelWriter::node(const std::string& type, const Names& inputs, const Names& outputs,
                                   const std::string& name) {
    onnx::NodeProto& node = *proto_->mutable_graph()->add_node();
    node.set_op_type(type);
    node.set_name(name);
    node.mutable_input()->Add(inputs.begin(), inputs.end());
    node.mutable_output()->Add(outputs.begin(), outputs.end());
    return node;
}

void ModelWriter::save(const std::filesystem::path& path) const {
    writeFile(path, proto_->SerializeAsString());
}

ModelPtr ModelWriter::load() const {
    static std::atomic_int count;
    const std::filesystem::path path = scratchFile("model" + std::to_string(count++) + ".onnx");
    save(path);
    return mustLoad(path);
}

ModelWriter transformer(int layers) {
    ModelWriter model;
    model.input("h0", {-1, 4}).input("padding", {-1, -1});
    model.node("Neg", {"padding"}, {"mask"}, "/net/Neg");
    for (int layer = 0; layer < layers; ++layer)
        addLayer(model, "/net/layers." + std::to_string(layer) + "/", "h" + std::to_string(layer),
                 "h" + std::to_string(layer + 1));
    model.output("h" + std::to_string(layers));
    return model;
}

void saveHeavyModel(const std::filesystem::path& path, int count, std::uint64_t bytesEach) {
    const auto columns = static_cast<std::int64_t>(bytesEach / sizeof(float) / 4);
    ModelWriter model;
    model.input("x", {1, 4});
    std::vector<std::string> headers;
    std::uint64_t graphSize = 0;
    for (int index = 0; index < count; ++index) {
        const std::string name = "w" + std::to_string(index);
        model.node("MatMul", {"x", name}, {name + "_product"});
        model.node("Relu", {name + "_product"}, {name + "_out"});
        model.output(name + "_out");
        onnx::TensorProto tensor;
        tensor.set_name(name);
        tensor.set_data_type(onnx::TensorProto::FLOAT);
        tensor.add_dims(4);
        tensor.add_dims(columns);
        const std::string fields =
            tensor.SerializeAsString() + fieldHeader(onnx::TensorProto::kRawDataFieldNumber, bytesEach);
        headers.push_back(fieldHeader(onnx::GraphProto::kInitializerFieldNumber, fields.size() + bytesEach) +
                          fields);
        graphSize += headers.back().size() + bytesEach;
    }
    const std::string nodes = model.proto().graph().SerializeAsString();
    model.proto().clear_graph();
    std::ofstream file(path, std::ios::binary);
    file << model.proto().SerializeAsString()
         << fieldHeader(onnx::ModelProto::kGraphFieldNumber, graphSize + nodes.size()) << nodes;
    for (float number = 0; const std::string& header : headers) {
        (file << header).seekp(static_cast<std::streamoff>(bytesEach - sizeof number), std::ios::cur);
        file.write(reinterpret_cast<const char*>(&number), sizeof number);
        ++number;
    }
}

} // namespace opscope::testing
