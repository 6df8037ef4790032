#include "tests/support/large_models.h"

#include <onnx/onnx_pb.h>

namespace opscope::testing {
namespace {

constexpr std::int64_t width = 8;
constexpr int opset = 17;

/// Names the values by itself.
class Draft {
public:
    explicit Draft(std::int64_t rows = -1) { model.input("x", {rows, width}); }

    std::string op(const std::string& type, const ModelWriter::Names& inputs, std::optional<int> axis = {}) {
        return many(type, inputs, 1, axis).front();
    }

    ModelWriter::Names many(const std::string& type, const ModelWriter::Names& inputs, int count,
                            std::optional<int> axis) {
        ModelWriter::Names outputs;
        std::generate_n(std::back_inserter(outputs), count, [&] { return freshName(); });
        onnx::NodeProto& node =
            model.node(type, inputs, outputs, scope.empty() ? "" : scope + '/' + outputs.front());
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
    /// Where the next nodes go. Without one they get no names.
    std::string scope;

private:
    std::string freshName() { return "v" + std::to_string(names_++); }

    int names_ = 0;
};

ModelWriter mixture(int experts, bool isNamed) {
    Draft draft;
    std::string x = "x";
    for (int layer = 0; layer < 4; ++layer) {
        const auto enter = [&](const std::string& part) {
            draft.scope = isNamed ? "/layers." + std::to_string(layer) + part : "";
        };
        enter("");
        const std::string normal = draft.norm(x);
        const std::string shares =
            draft.op("Softmax", {draft.op("MatMul", {normal, draft.weight(width, experts)})});
        for (int expert = 0; expert < experts; ++expert) {
            enter("/experts." + std::to_string(expert));
            const std::string result = draft.mlp(normal);
            enter("");
            const std::string index = draft.op("Constant", {});
            onnx::AttributeProto& value =
                *draft.model.proto().mutable_graph()->mutable_node()->rbegin()->add_attribute();
            value.set_name("value_ints");
            value.set_type(onnx::AttributeProto::INTS);
            value.add_ints(expert);
            x = draft.op("Add", {x, draft.op("Mul", {result, draft.op("Gather", {shares, index}, 1)})});
        }
    }
    return draft.giving(x);
}

} // namespace

ModelWriter manyFunctions(int count) {
    Draft body;
    onnx::FunctionProto block;
    block.set_domain("local");
    block.add_input("a");
    block.add_input("w");
    block.add_output(body.op("Add", {"a", body.silu(body.op("MatMul", {"a", "w"}))}));
    *block.mutable_node() = body.model.proto().graph().node();
    *block.mutable_opset_import() = body.model.proto().opset_import();

    Draft draft;
    onnx::ModelProto& proto = draft.model.proto();
    proto.add_opset_import()->set_domain(block.domain());
    proto.mutable_opset_import()->rbegin()->set_version(1);
    std::string x = "x";
    for (int call = 0; call < count; ++call) {
        block.set_name("Block" + std::to_string(call));
        *proto.add_functions() = block;
        x = draft.op(block.name(), {x, draft.weight(width, width)});
        proto.mutable_graph()->mutable_node()->rbegin()->set_domain(block.domain());
    }
    return draft.giving(x);
}

ModelWriter unrolledCell(int steps) {
    Draft draft(steps);
    const std::string forInput = draft.weight(width, 4 * width);
    const std::string forState = draft.weight(width, 4 * width);
    const std::string bias = draft.weight(1, 4 * width);
    std::string state = draft.weight(1, width);
    std::string cell = draft.weight(1, width);
    ModelWriter::Names states;
    for (const std::string& x : draft.many("Split", {"x"}, steps, 0)) {
        const std::string sum =
            draft.op("Add", {draft.op("MatMul", {x, forInput}), draft.op("MatMul", {state, forState})});
        const ModelWriter::Names gates = draft.many("Split", {draft.op("Add", {sum, bias})}, 4, 1);
        const auto gated = [&](std::size_t gate, const std::string& value) {
            return draft.op("Mul", {draft.op("Sigmoid", {gates[gate]}), value});
        };
        cell = draft.op("Add", {gated(1, cell), gated(0, draft.op("Tanh", {gates[2]}))});
        state = states.emplace_back(gated(3, draft.op("Tanh", {cell})));
    }
    return draft.giving(draft.op("Concat", states, 0));
}

ModelWriter wideMixture(int experts) {
    return mixture(experts, false);
}

ModelWriter namedMixture(int experts) {
    return mixture(experts, true);
}

ModelWriter denseBlock(int layers) {
    Draft draft;
    ModelWriter::Names features{"x"};
    const auto layer = [&](const std::string& scope) {
        draft.scope = scope;
        const std::string joined = draft.op("Concat", features, 1);
        const std::string narrowed =
            draft.op("MatMul", {joined, draft.weight(width * std::ssize(features), width)});
        return draft.silu(draft.linear(draft.silu(narrowed)));
    };
    for (int place = 0; place < layers; ++place)
        features.push_back(layer("/block/layer" + std::to_string(place)));
    return draft.giving(layer("/transition"));
}

ModelWriter parallelHeads(int heads) {
    Draft draft;
    const std::string normal = draft.norm("x");
    ModelWriter::Names results;
    for (int head = 0; head < heads; ++head)
        results.push_back(draft.silu(draft.linear(normal)));
    return draft.giving(draft.op("Concat", results, 1));
}

ModelWriter cachingDecoder(int layers) {
    Draft draft;
    draft.model.input("mask", {-1, 1});
    std::string x = "x";
    for (int layer = 0; layer < layers; ++layer) {
        const std::string normal = draft.norm(x);
        const auto present = [&](const std::string& kind) {
            const std::string past = kind + std::to_string(layer);
            draft.model.input(past, {-1, width});
            std::string joined = draft.op("Concat", {past, draft.linear(normal)}, 0);
            draft.model.output(joined);
            return joined;
        };
        const std::string scores =
            draft.op("MatMul", {draft.linear(normal), draft.op("Transpose", {present("key")})});
        const std::string shares = draft.op("Softmax", {draft.op("Add", {scores, "mask"})});
        x = draft.op("Add", {x, draft.linear(draft.op("MatMul", {shares, present("value")}))});
        x = draft.op("Add", {x, draft.mlp(x)});
    }
    return draft.giving(x);
}

} // namespace opscope::testing
