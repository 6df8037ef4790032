#pragma once

#include "tests/support/model_writer.h"

#include <onnx/onnx_pb.h>

#include <algorithm>
#include <random>

/// Nameless models that repeat something, for the tests of findRepeats.
namespace opscope::testing::repeating {

class Net {
public:
    using Names = ModelWriter::Names;

    Net() { model.input("x").weight("w", {1}, {1}); }

    Names many(const std::string& type, const Names& inputs, int count) {
        Names outputs;
        std::generate_n(std::back_inserter(outputs), count, [&] { return "v" + std::to_string(names_++); });
        model.node(type, inputs, outputs);
        return outputs;
    }

    std::string op(const std::string& type, const Names& inputs) { return many(type, inputs, 1).front(); }

    /// Gives the last node an attribute.
    void set(const std::string& name, float number) {
        onnx::AttributeProto& attribute =
            *model.proto().mutable_graph()->mutable_node()->rbegin()->add_attribute();
        attribute.set_name(name);
        attribute.set_type(onnx::AttributeProto::FLOAT);
        attribute.set_f(number);
    }

    std::string linear(const std::string& x) { return op("MatMul", {x, "w"}); }
    std::string norm(const std::string& x) { return op("LayerNormalization", {x, "w"}); }
    std::string conv(const std::string& x) { return op("Conv", {x, "w"}); }

    std::string mlp(const std::string& x) {
        const std::string gate = linear(x);
        return linear(op("Mul", {op("Mul", {gate, op("Sigmoid", {gate})}), linear(x)}));
    }

    std::string attention(const std::string& query, const std::string& memory, const std::string& mask) {
        const std::string scores = op("MatMul", {linear(query), op("Transpose", {linear(memory)})});
        return linear(op("MatMul", {op("Softmax", {op("Add", {scores, mask})}), linear(memory)}));
    }

    std::string preNormAttention(const std::string& x, const std::string& mask) {
        const std::string normal = norm(x);
        return op("Add", {x, attention(normal, normal, mask)});
    }

    std::string preNormMlp(const std::string& x) { return op("Add", {x, mlp(norm(x))}); }

    ModelWriter giving(const std::string& last) {
        model.output(last);
        return std::move(model);
    }

    ModelWriter model{17};

private:
    int names_ = 0;
};

/// Two Adds and a mask before the layers, which have 19 nodes each, and a norm and a head after them.
inline ModelWriter preNormLayers(int layers) {
    Net net;
    const std::string mask = net.op("Neg", {"x"});
    std::string x = net.op("Add", {net.op("Add", {"x", "w"}), "w"});
    for (int layer = 0; layer < layers; ++layer)
        x = net.preNormMlp(net.preNormAttention(x, mask));
    return net.giving(net.op("Softmax", {net.linear(net.norm(x))}));
}

/// The embedding ends as a layer does. The mask is made from the shape that the first layer takes too.
inline ModelWriter postNormLayers(int layers) {
    Net net;
    std::string x = net.norm(net.op("Add", {net.op("Exp", {"x"}), "w"}));
    std::string mask;
    for (int layer = 0; layer < layers; ++layer) {
        const std::string shape = net.op("Shape", {x});
        if (layer == 0)
            mask = net.op("Expand", {"x", shape});
        x = net.norm(net.op("Add", {x, net.op("Reshape", {net.attention(x, x, mask), shape})}));
        x = net.norm(net.op("Add", {x, net.mlp(x)}));
    }
    return net.giving(x);
}

/// As T5: the first layer makes from its own norm a bias that all read. The others have 20 nodes each.
inline ModelWriter layersWithSharedBias(int layers) {
    Net net;
    std::string x = net.op("Exp", {"x"});
    std::string bias;
    for (int layer = 0; layer < layers; ++layer) {
        const std::string normal = net.op("Mul", {net.norm(x), "w"});
        if (layer == 0)
            bias = net.op("Expand", {"w", net.op("Shape", {normal})});
        x = net.preNormMlp(net.op("Add", {x, net.attention(normal, normal, bias)}));
    }
    return net.giving(net.op("Mul", {net.norm(x), "w"}));
}

inline ModelWriter encoderAndDecoder(int encoders, int decoders) {
    Net net;
    std::string memory = net.op("Exp", {"x"});
    for (int layer = 0; layer < encoders; ++layer)
        memory = net.preNormMlp(net.preNormAttention(memory, "x"));
    memory = net.norm(memory);
    std::string x = net.op("Abs", {"x"});
    for (int layer = 0; layer < decoders; ++layer) {
        x = net.preNormAttention(x, "x");
        x = net.preNormMlp(net.op("Add", {x, net.attention(net.norm(x), memory, "x")}));
    }
    return net.giving(net.linear(net.norm(x)));
}

/// An LSTM with its steps written out, 14 nodes each.
inline ModelWriter timeSteps(int steps) {
    Net net;
    std::string state = "w";
    std::string cell = "w";
    Net::Names states;
    for (const std::string& x : net.many("Split", {"x"}, steps)) {
        const std::string sum = net.op("Add", {net.op("Add", {net.linear(x), net.linear(state)}), "w"});
        const Net::Names gates = net.many("Split", {sum}, 4);
        const auto gated = [&](std::size_t gate, const std::string& value) {
            return net.op("Mul", {net.op("Sigmoid", {gates[gate]}), value});
        };
        cell = net.op("Add", {gated(1, cell), gated(0, net.op("Tanh", {gates[2]}))});
        state = states.emplace_back(gated(3, net.op("Tanh", {cell})));
    }
    return net.giving(net.op("Concat", states));
}

/// Each layer has 3 nodes, and 9 for each expert.
inline ModelWriter layersOfExperts(int layers, int experts) {
    Net net;
    std::string x = "x";
    for (int layer = 0; layer < layers; ++layer) {
        const std::string normal = net.norm(x);
        const std::string shares = net.op("Softmax", {net.linear(normal)});
        for (int expert = 0; expert < experts; ++expert)
            x = net.op("Add", {x, net.op("Mul", {net.mlp(normal), net.op("Gather", {shares, "w"})})});
    }
    return net.giving(x);
}

/// Each layer has 4 nodes, and 8 for each head.
inline ModelWriter layersOfHeads(int layers, int heads) {
    Net net;
    std::string x = "x";
    for (int layer = 0; layer < layers; ++layer) {
        const std::string normal = net.norm(x);
        Net::Names results;
        for (int head = 0; head < heads; ++head) {
            const std::string keys = net.op("Transpose", {net.linear(normal)});
            const std::string scores = net.op("Div", {net.op("MatMul", {net.linear(normal), keys}), "w"});
            results.push_back(net.op("MatMul", {net.op("Softmax", {scores}), net.linear(normal)}));
        }
        x = net.op("Add", {x, net.linear(net.op("Concat", results))});
    }
    return net.giving(x);
}

/// The first block of each stage has a projection.
inline ModelWriter residualStages(const std::vector<int>& stages) {
    Net net;
    std::string x = net.op("MaxPool", {net.op("Relu", {net.conv("x")})});
    for (const int blocks : stages) {
        for (int block = 0; block < blocks; ++block) {
            const std::string branch = net.conv(net.op("Relu", {net.conv(net.op("Relu", {net.conv(x)}))}));
            x = net.op("Relu", {net.op("Add", {branch, block == 0 ? net.conv(x) : x})});
        }
    }
    return net.giving(net.op("GlobalAveragePool", {x}));
}

inline ModelWriter chainOfPeriods(const Net::Names& period, int count) {
    Net net;
    std::string x = "x";
    for (int place = 0; place < count; ++place) {
        for (const std::string& type : period)
            x = type == "Conv" ? net.conv(x) : net.op(type, {x});
    }
    return net.giving(x);
}

/// Copies of a few random blocks, which read what came shortly before them or any value at all. Now and then
/// a node of a copy is wired otherwise.
inline ModelWriter randomBlocks(std::mt19937& random) {
    struct Step {
        std::string type;
        std::vector<std::size_t> distances;
    };
    const Net::Names types{"Relu", "Tanh", "Shape", "Add", "Mul", "Sub"};
    std::vector<std::vector<Step>> blocks(1 + random() % 3);
    for (std::vector<Step>& block : blocks) {
        block.resize(2 + random() % 9);
        for (Step& step : block) {
            const std::size_t type = random() % types.size();
            step.type = types[type];
            std::generate_n(std::back_inserter(step.distances), 1 + type / 3,
                            [&] { return 1 + random() % 4; });
        }
    }
    Net net;
    Net::Names values{"w", "x", "w", "x"};
    for (std::size_t runs = 1 + random() % 6; runs > 0; --runs) {
        const std::vector<Step>& block = blocks[random() % blocks.size()];
        for (std::size_t place = 0, end = block.size() * (1 + random() % 5); place < end; ++place) {
            Net::Names inputs;
            for (const std::size_t distance : block[place % block.size()].distances)
                inputs.push_back(
                    values[random() % 30 == 0 ? random() % values.size() : values.size() - distance]);
            values.push_back(net.op(block[place % block.size()].type, inputs));
        }
    }
    return net.giving(values.back());
}

/// Puts the nodes in any order, and swaps some commutative inputs.
inline void disguise(ModelWriter& model, std::mt19937& random) {
    auto& nodes = *model.proto().mutable_graph()->mutable_node();
    std::shuffle(nodes.pointer_begin(), nodes.pointer_end(), random);
    for (onnx::NodeProto& node : nodes) {
        if ((node.op_type() == "Add" || node.op_type() == "Mul") && random() % 2 == 0)
            node.mutable_input()->SwapElements(0, 1);
    }
}

} // namespace opscope::testing::repeating
