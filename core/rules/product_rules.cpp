#include "core/rules/einsum.h"
#include "core/rules/rule.h"
#include "core/rules/shared_rules.h"

namespace opscope {
namespace {

constexpr std::string_view innerSizes = "the inner sizes of the product";

void matMul(Application& in) {
    if (in.output().element == ElementType::Unknown)
        in.output().element = in.input(1).element;
    if (in.input(0).shape)
        in.give(matrixProduct(in, in.shape(0), in.shape(1)));
    else
        in.unrankedInput = 0;
}

void recurrentCell(Application& in) {
    recur(in, in.attribute("hidden_size") != nullptr ? in.integer("hidden_size") : in.size(2, -1));
}

/// As batch, heads, length and width, whether or not the heads are merged into the last axis.
Sizes headsApart(Application& in, std::size_t slot, std::string_view heads) {
    if (in.rank(slot) != 3)
        return in.shape(slot, 4);
    const Sizes& sizes = in.shape(slot);
    return {sizes[0], in.positive(heads), sizes[1], floorDiv(sizes[2], in.positive(heads))};
}

void attend(Application& in) {
    const Sizes queries = headsApart(in, 0, "q_num_heads");
    Sizes keys = headsApart(in, 1, "kv_num_heads");
    Sizes values = headsApart(in, 2, "kv_num_heads");
    in.same(queries[3], keys[3], "the widths of queries and keys");
    keys[2] = values[2] = keys[2] + (in.has(4) ? in.shape(4, 4)[2] : 0);
    in.give(in.rank(0) == 3 ? Sizes{queries[0], queries[2], queries[1] * values[3]}
                            : Sizes{queries[0], queries[1], queries[2], values[3]});
    in.output(3).shape = Sizes{queries[0], queries[1], queries[2], keys[2]};
    in.output(1).shape = std::move(keys);
    in.output(2).shape = std::move(values);
}

} // namespace

Sizes matrixProduct(Application& in, Sizes left, Sizes right) {
    if (left.empty() || right.empty())
        throw Misfit("a scalar is no factor of a matrix product");
    const bool hasRows = left.size() > 1;
    const bool hasColumns = right.size() > 1;
    in.same(left.back(), right[right.size() - (hasColumns ? 2 : 1)], innerSizes);
    Sizes sizes = in.broadcast(std::span(left).first(hasRows ? left.size() - 2 : 0),
                               std::span(right).first(hasColumns ? right.size() - 2 : 0));
    if (hasRows)
        sizes.push_back(std::move(left[left.size() - 2]));
    if (hasColumns)
        sizes.push_back(std::move(right.back()));
    return sizes;
}

void gemm(Application& in, std::size_t secondSlot) {
    const auto factor = [&](std::size_t slot, std::string_view transposed) {
        if (!in.input(slot).shape)
            in.unrankedInput = slot;
        Sizes sizes = in.input(slot).shape ? in.shape(slot, 2) : Sizes(2);
        if (in.integer(transposed, 0) != 0)
            std::swap(sizes[0], sizes[1]);
        return sizes;
    };
    in.give(matrixProduct(in, factor(0, "transA"), factor(secondSlot, "transB")));
    if (secondSlot != 1 || !in.has(2) || !in.input(2).shape)
        return;
    const Sizes& bias = in.shape(2);
    if (bias.size() > 2)
        throw Misfit("its bias has more than 2 axes");
    for (std::size_t axis = 0; axis < bias.size(); ++axis) {
        if (isAtLeast(bias[axis], 2))
            in.same((*in.output().shape)[2 - bias.size() + axis], bias[axis],
                    "the sizes of the product and the bias");
    }
}

void recur(Application& in, const Size& hiddenSize) {
    const Sizes& input = in.shape(0, 3);
    const Size directions = in.text("direction") == "bidirectional" ? 2 : 1;
    const bool batchIsFirst = in.integer("layout", 0) != 0;
    in.give(batchIsFirst ? Sizes{input[0], input[1], directions, hiddenSize}
                         : Sizes{input[0], directions, input[1], hiddenSize});
    in.output(1).shape = in.output(2).shape =
        batchIsFirst ? Sizes{input[0], directions, hiddenSize} : Sizes{directions, input[1], hiddenSize};
}

std::vector<ShapeRule> productRules() {
    return {
        {"MatMul", matMul, {0}, false},
        {"MatMulInteger", matMul, {ElementType::Int32}},
        {"QLinearMatMul", [](Application& in) { in.give(matrixProduct(in, in.shape(0), in.shape(3))); }, {7}},
        {"Gemm", [](Application& in) { gemm(in, 1); }, {1}, false},
        {"Einsum", [](Application& in) { in.give(einsumSizes(in).ofOutput); }},
        {"GRU LSTM RNN", recurrentCell},
        {"Attention", attend, {0, 0, 2, 0}},
    };
}

} // namespace opscope
