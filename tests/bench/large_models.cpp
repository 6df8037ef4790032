#include "tests/bench/large_models.h"

#include <onnx/onnx_pb.h>

namespace opscope::bench {
namespace {

using testing::ModelWriter;

constexpr std::int64_t width = 8;
constexpr int opset = 17;

/// Names the values by itself.
class Sketch {
public:
    explicit Sketch(std::int64_t rows = -1) { model.input("x", {rows, width}); }

    std::string op(const std::string& type, const ModelWriter::Names& inputs, std::optional<int> axis = {}) {
        return many(type, inputs, 1, axis).front();
    }

    ModelWriter::Names many(const std::string& type, const ModelWriter::Names& inputs, int count,
                            std::optional<int> axis) {
        ModelWriter::Names outputs;
        std::generate_n(std::back_inserter(outputs), count, [&] { return freshName(); });
        onnx::NodeProto& node = model.node(type, inputs, outputs);
        if (axis) {
            onnx::AttributeProto& attribute = *node.add_attribute();
            attribute.set_name("axis");
            attribute.set_type(onnx::AttributeProto::INT);
            attribute.set_i(*axis);
        }
        return outputs;
    }

    std::string weight(std::int64_t rows, std::int64_t columns) {
        std::string name = freshName();
        model.weight(name, {rows, columns}, std::vector(static_cast<std::size_t>(rows * columns), 0.01F));
        return name;
    }

    std::string linear(const std::string& x) { return op("MatMul", {x, weight(width, width)}); }
    std::string silu(const std::string& x) { return op("Mul", {x, op("Sigmoid", {x})}); }
    std::string mlp(const std::string& x) { return linear(op("Mul", {silu(linear(x)), linear(x)})); }
    std::string norm(const std::string& x) { return op("LayerNormalization", {x, weight(1, width)}); }

    ModelWriter giving(const std::string& last) {
        model.output(last);
        return std::move(model);
    }

    ModelWriter model{opset};

private:
    std::string freshName() { return "v" + std::to_string(names_++); }

    int names_ = 0;
};

} // namespace

ModelWriter manyFunctions(int count) {
    Sketch body;
    onnx::FunctionProto block;
    block.set_domain("local");
    block.add_input("a");
    block.add_input("w");
    block.add_output(body.op("Add", {"a", body.silu(body.op("MatMul", {"a", "w"}))}));
    *block.mutable_node() = body.model.proto().graph().node();
    *block.mutable_opset_import() = body.model.proto().opset_import();

    Sketch sketch;
    onnx::ModelProto& proto = sketch.model.proto();
    proto.add_opset_import()->set_domain(block.domain());
    proto.mutable_opset_import()->rbegin()->set_version(1);
    std::string x = "x";
    for (int call = 0; call < count; ++call) {
        block.set_name("Block" + std::to_string(call));
        *proto.add_functions() = block;
        x = sketch.op(block.name(), {x, sketch.weight(width, width)});
        proto.mutable_graph()->mutable_node()->rbegin()->set_domain(block.domain());
    }
    return sketch.giving(x);
}

ModelWriter unrolledCell(int steps) {
    Sketch sketch(steps);
    const std::string forInput = sketch.weight(width, 4 * width);
    const std::string forState = sketch.weight(width, 4 * width);
    const std::string bias = sketch.weight(1, 4 * width);
    std::string state = sketch.weight(1, width);
    std::string cell = sketch.weight(1, width);
    ModelWriter::Names states;
    for (const std::string& x : sketch.many("Split", {"x"}, steps, 0)) {
        const std::string sum =
            sketch.op("Add", {sketch.op("MatMul", {x, forInput}), sketch.op("MatMul", {state, forState})});
        const ModelWriter::Names gates = sketch.many("Split", {sketch.op("Add", {sum, bias})}, 4, 1);
        const auto gated = [&](std::size_t gate, const std::string& value) {
            return sketch.op("Mul", {sketch.op("Sigmoid", {gates[gate]}), value});
        };
        cell = sketch.op("Add", {gated(1, cell), gated(0, sketch.op("Tanh", {gates[2]}))});
        state = states.emplace_back(gated(3, sketch.op("Tanh", {cell})));
    }
    return sketch.giving(sketch.op("Concat", states, 0));
}

ModelWriter wideMixture(int experts) {
    Sketch sketch;
    std::string x = "x";
    for (int layer = 0; layer < 4; ++layer) {
        const std::string normal = sketch.norm(x);
        const std::string shares =
            sketch.op("Softmax", {sketch.op("MatMul", {normal, sketch.weight(width, experts)})});
        for (int expert = 0; expert < experts; ++expert) {
            const std::string index = sketch.op("Constant", {});
            onnx::AttributeProto& value =
                *sketch.model.proto().mutable_graph()->mutable_node()->rbegin()->add_attribute();
            value.set_name("value_ints");
            value.set_type(onnx::AttributeProto::INTS);
            value.add_ints(expert);
            x = sketch.op(
                "Add", {x, sketch.op("Mul", {sketch.mlp(normal), sketch.op("Gather", {shares, index}, 1)})});
        }
    }
    return sketch.giving(x);
}

ModelWriter cachingDecoder(int layers) {
    Sketch sketch;
    sketch.model.input("mask", {-1, 1});
    std::string x = "x";
    for (int layer = 0; layer < layers; ++layer) {
        const std::string normal = sketch.norm(x);
        const auto present = [&](const std::string& kind) {
            const std::string past = kind + std::to_string(layer);
            sketch.model.input(past, {-1, width});
            std::string joined = sketch.op("Concat", {past, sketch.linear(normal)}, 0);
            sketch.model.output(joined);
            return joined;
        };
        const std::string scores =
            sketch.op("MatMul", {sketch.linear(normal), sketch.op("Transpose", {present("key")})});
        const std::string shares = sketch.op("Softmax", {sketch.op("Add", {scores, "mask"})});
        x = sketch.op("Add", {x, sketch.linear(sketch.op("MatMul", {shares, present("value")}))});
        x = sketch.op("Add", {x, sketch.mlp(x)});
    }
    return sketch.giving(x);
}

} // namespace opscope::bench
