#pragma once

#include "core/match/subgraphs.h"
#include "tests/support/model_writer.h"

#include <rapidcheck.h>

/// Random models and patterns over so few types that they often match.
namespace opscope::testing {

inline int below(int bound) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, bound));
}

inline std::vector<bool> randomBits(std::size_t count, int percent) {
    std::vector<bool> bits;
    while (bits.size() < count)
        bits.push_back(below(100) < percent);
    return bits;
}

struct RandomType {
    std::string name;
    int inputCount;
};

inline RandomType randomType() {
    const std::array<RandomType, 6> types{
        {{"Relu", 1}, {"Neg", 1}, {"Add", 2}, {"Sub", 2}, {"Sum", 3}, {"Concat", 3}}};
    return types[below(types.size())];
}

inline ModelPtr randomExpressions() {
    ModelWriter writer;
    writer.input("in").weight("two", {}, {2});
    std::vector<std::string> values{"two", "in"};
    for (int nodes = 2 + below(10); nodes > 0; --nodes) {
        const RandomType type = randomType();
        const int known = static_cast<int>(values.size());
        ModelWriter::Names inputs;
        for (int slot = 0; slot < type.inputCount; ++slot)
            inputs.push_back(values[known - 1 - below(std::min(known, 4))]);
        writer.node(type.name, inputs, {values.emplace_back("v" + std::to_string(known))});
        if (nodes == 1 || below(8) == 0)
            writer.output(values.back());
    }
    return writer.load();
}

inline std::string randomPattern(int depth, bool isRoot = true) {
    const auto inner = [&] { return randomPattern(depth - 1, false); };
    const RandomType type = randomType();
    if (!isRoot && (depth <= 0 || below(3) == 0)) {
        const std::array<std::string, 10> leaves{"_",  "_",     "$a",    "$a", "$b",
                                                 "$b", "const", "input", "2",  type.name};
        return leaves[below(leaves.size())];
    }
    switch (isRoot ? 5 + below(4) : below(9)) {
    case 0: return "!(" + inner() + ")";
    case 1: return (below(2) == 0 ? "$a:(" : "$b:(") + inner() + ")";
    case 2: return "(" + inner() + " | " + inner() + ")";
    case 3: return "{Relu, " + type.name + "}?(" + inner() + ")";
    case 4: return "{Neg, " + type.name + "}*(" + inner() + ")";
    case 5: return "op(..., " + inner() + (below(2) == 0 ? ", ...)" : ")");
    case 6: return "op(" + inner() + ", ..., " + inner() + ")";
    default: break;
    }
    std::string text = (below(2) == 0 ? "op" : type.name) + "(" + inner();
    for (int slot = 1; slot < type.inputCount; ++slot)
        text += ", " + inner();
    return text + ")";
}

inline GraphRules randomGraphRules(std::size_t nodes) {
    GraphRules rules{.exclusive = below(3) == 0};
    const int count = 1 + below(4);
    for (int vertex = 0; vertex < count; ++vertex)
        rules.vertices.push_back(
            {"v" + std::to_string(vertex),
             [bits = randomBits(nodes, 75)](const Node& node) { return bits[node.id.index]; }});
    for (int edges = count == 1 ? 0 : below(count + 1); edges > 0; --edges) {
        const int from = below(count);
        rules.edges.push_back({static_cast<std::uint32_t>(from),
                               static_cast<std::uint32_t>((from + 1 + below(count - 1)) % count)});
    }
    return rules;
}

} // namespace opscope::testing
