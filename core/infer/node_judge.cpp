#include "core/infer/node_judge.h"

#include "core/check/model_check.h"
#include "core/graph/encoding.h"
#include "core/infer/guarded_schemas.h"
#include "core/infer/type_oracle.h"
#include "core/onnx/proto_making.h"

#include <onnx/shape_inference/implementation.h>

namespace opscope {
namespace {

/// Inference reads only the small constants that stand for shapes, axes and scales.
bool mayShapeTheOutput(const Tensor& tensor) {
    const auto* bytes = std::get_if<Tensor::Bytes>(&tensor.storage);
    return bytes != nullptr && tensor.shape.size() <= 1 && tensor.elementCount() <= 16 &&
           bytes->size() == byteCount(tensor.element, tensor.elementCount());
}

void addInput(const NodeJudge::Input& input, onnx::GraphProto& graph, onnx::NodeProto& node) {
    const std::string name = input.isPresent ? "i" + std::to_string(node.input_size()) : "";
    node.add_input(name);
    if (input.constant && mayShapeTheOutput(*input.constant)) {
        makeTensor(*input.constant, *graph.add_initializer());
        graph.mutable_initializer()->rbegin()->set_name(name);
    } else if (!input.type.dtype().empty()) {
        onnx::ValueInfoProto& info = *graph.add_input();
        info.set_name(name);
        makeType(input.type, *info.mutable_type());
    }
}

Result<std::vector<onnx::TypeProto>> checkAndInfer(onnx::ModelProto& probe, const GuardedSchemas& schemas) {
    const onnx::NodeProto& node = probe.graph().node(0);
    std::vector<onnx::TypeProto> types(static_cast<std::size_t>(node.output_size()));
    // Only the calls of the function know these attributes.
    if (std::ranges::any_of(node.attribute(), [](const auto& given) { return given.has_ref_attr_name(); }))
        return types;
    if (const Result<void> checked = checkNode(probe); !checked)
        return errorOf(checked);
    try {
        onnx::shape_inference::InferShapes(probe, &schemas);
        if (schemas.failureCount() > 0)
            throw std::runtime_error(schemas.firstFailure());
    } catch (const std::exception& error) {
        return failure(oneLine(error.what()));
    }
    for (const onnx::ValueInfoProto& info : probe.graph().value_info())
        types.at(std::stoul(info.name())) = info.type();
    return types;
}

} // namespace

NodeJudge::NodeJudge(const Model& source)
    : source_(source), oracle_(std::make_unique<TypeOracle>(checkAndInfer)) {}
NodeJudge::~NodeJudge() = default;

Result<std::vector<ValueType>> NodeJudge::judge(const NewNode& node, std::span<const Input> inputs,
                                                std::int64_t opset) {
    onnx::ModelProto probe;
    probe.set_ir_version(onnx::IR_VERSION);
    probe.add_opset_import()->set_domain(node.domain);
    probe.mutable_opset_import(0)->set_version(opset);
    onnx::NodeProto& proto = *probe.mutable_graph()->add_node();
    proto.set_domain(node.domain);
    proto.set_op_type(node.type);
    for (const Input& input : inputs)
        addInput(input, *probe.mutable_graph(), proto);
    for (const Operand& output : node.outputs)
        proto.add_output(output == Operand() ? "" : std::to_string(proto.output_size()));
    for (const NewAttribute& attribute : node.attributes) {
        onnx::AttributeProto& made = *proto.add_attribute();
        makeAttribute(source_, attribute, made);
        if (made.has_t())
            emptyIfOnDisk(*made.mutable_t());
    }
    return oracle_->ask(probe);
}

} // namespace opscope
