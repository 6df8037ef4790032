#include "core/rules/rule.h"
#include "core/rules/shared_rules.h"

namespace opscope {
namespace {

/// The cache that goes out is the one that came in, longer by `added`, unless the two share their memory.
Sizes grownCache(Application& in, Sizes past, const Size& added) {
    Size& length = past[Application::axisOf(-2, past.size())];
    if (in.integer("past_present_share_buffer", 0) == 0)
        length = length + added;
    return past;
}

/// It projects queries, keys and values itself, and keeps keys and values in one cache.
void projectAndAttend(Application& in, std::size_t pastSlot) {
    const Sizes& input = in.shape(0, 3);
    in.same(input[2], in.shape(1, 2)[0], "the inner sizes of the product");
    const Sizes widths = projectedWidths(in);
    const Size heads = in.positive("num_heads");
    in.give({input[0], input[1], widths[2]});
    in.output(1).shape = in.has(pastSlot) ? grownCache(in, in.shape(pastSlot, 5), input[1])
                                          : Sizes{2, input[0], heads, input[1], floorDiv(widths[1], heads)};
}

void attendWithHeads(Application& in) {
    const MultiHeadSizes sizes = multiHeadSizes(in);
    const Size heads = in.positive("num_heads");
    in.give({sizes.batch, sizes.queryLength, heads * sizes.valueWidth});
    // Given the length of the past, it writes into the past's own memory.
    const bool sharesMemory = in.has(6) && in.has(8);
    const Size length = sharesMemory ? in.size(6, 2) : sizes.keyLength;
    in.output(1).shape = Sizes{sizes.batch, heads, length, sizes.keyWidth};
    in.output(2).shape = Sizes{sizes.batch, heads, length, sizes.valueWidth};
    in.output(3).shape = Sizes{sizes.batch, heads, sizes.queryLength, sharesMemory ? Size() : length};
}

/// It decodes one token, and writes into the past's own memory.
void attendWhileDecoding(Application& in) {
    const MultiHeadSizes sizes = multiHeadSizes(in);
    const Size heads = in.positive("num_heads");
    in.give({sizes.batch, sizes.queryLength, heads * sizes.valueWidth});
    in.output(3).shape = Sizes{sizes.batch, heads, sizes.queryLength, Size()};
    if (in.has(5) && in.has(6) && in.integer("past_present_share_buffer", 0) != 0) {
        in.output(1).shape = in.input(5).shape;
        in.output(2).shape = in.input(6).shape;
    }
}

/// Without keys of their own, the last axis of the queries has the keys and values too.
Size widthOfGroupedHead(Application& in) {
    const Size heads = in.positive("num_heads");
    return floorDiv(in.size(0, -1), in.has(1) ? heads : heads + Size(in.positive("kv_num_heads")) * 2);
}

/// The caches in slots 3 and 4 have room to spare, and go out as they came in.
void attendWithFixedCaches(Application& in) {
    Sizes sizes = in.shape(0);
    const Size width = widthOfGroupedHead(in);
    sizes.back() = width * in.positive("num_heads");
    in.give(std::move(sizes));
    in.output(1).shape = in.input(3).shape;
    in.output(2).shape = in.input(4).shape;
}

void attendLinearly(Application& in) {
    const Sizes& queries = in.shape(0, 3);
    const Size heads = in.positive("q_num_heads");
    const Size groups = in.positive("kv_num_heads");
    const Size valueWidth = floorDiv(in.shape(2, 3)[2], groups);
    in.give({queries[0], queries[1], maximum(heads, groups) * valueWidth});
    in.output(1).shape = Sizes{queries[0], groups, floorDiv(queries[2], heads), valueWidth};
    if (in.has(3))
        in.output(1).element = in.input(3).element;
}

/// Packed, the queries are tokens, heads, 3 and width.
void attendWithoutPadding(Application& in) {
    in.give({in.size(0, 0), in.rank(0) == 4 ? in.size(0, 1) * in.size(0, 3) : in.shape(2, 2)[1]});
}

void removePadding(Application& in) {
    const Sizes& input = in.shape(0, 3);
    in.give({in.decidedByData(0, 0), input[2]});
    in.output(1).shape = Sizes{input[0], input[1]};
    in.output(2).shape = Sizes{input[0] + 1};
    in.output(3).shape = Sizes{1};
}

void rotateQueriesAndKeys(Application& in) {
    in.output().shape = in.input(1).shape;
    in.output(1).shape = in.input(3).shape;
}

void attendInGroups(Application& in) {
    const Sizes& queries = in.shape(0, 3);
    const Size heads = in.positive("num_heads");
    const Size groups = in.positive("kv_num_heads");
    const Size width = widthOfGroupedHead(in);
    in.give({queries[0], queries[1], heads * width});
    // The cache is as long as the past or as the total length, whichever is more.
    Sizes cache = in.has(3) ? in.shape(3, 4) : Sizes{queries[0], groups, 0, width};
    const Size total = in.scalar(6);
    cache[2] = maximum(cache[2], total);
    if (!total.known() && in.input(6).isFromData)
        cache[2] = in.decidedByData(1, 2);
    in.output(1).shape = in.output(2).shape = cache;
    in.output(3).shape = Sizes{queries[0], heads, queries[1], total};
    if (in.has(3))
        in.output(1).element = in.output(2).element = in.input(3).element;
}

} // namespace

Sizes projectedWidths(Application& in) {
    const Integers given = in.integers("qkv_hidden_sizes");
    if (!given.empty() && given.size() != 3)
        throw Misfit("its attribute qkv_hidden_sizes must have 3 numbers");
    return given.empty() ? Sizes(3, floorDiv(in.size(1, 1), 3)) : Sizes(given.begin(), given.end());
}

MultiHeadSizes multiHeadSizes(Application& in) {
    const Size heads = in.positive("num_heads");
    // Packed, the queries are batch, length, heads, 3 and width, or the keys batch, length, heads, 2 and
    // width.
    const Size width =
        in.rank(0) == 5 ? in.size(0, 4) : floorDiv(in.shape(0, 3)[2], in.has(1) ? heads : 3 * heads);
    MultiHeadSizes sizes{in.size(0, 0), in.size(0, 1), in.size(0, 1), width, width};
    if (in.has(1))
        sizes.keyLength = in.size(1, in.rank(1) == 4 ? 2 : 1);
    if (in.has(2))
        sizes.valueWidth = in.rank(2) == 4 ? in.size(2, 3) : floorDiv(in.size(2, 2), heads);
    if (in.has(6))
        sizes.keyLength = sizes.keyLength + (in.has(8) ? in.scalar(8) : in.size(6, 2));
    return sizes;
}

std::vector<ShapeRule> runtimeAttentionRules() {
    using In = Application&;
    return {
        {"Attention DecoderMaskedSelfAttention", [](In in) { projectAndAttend(in, 4); }},
        {"QAttention", [](In in) { projectAndAttend(in, 8); }, {2}},
        {"MultiHeadAttention", attendWithHeads},
        {"GroupQueryAttention", attendInGroups},
        {"DecoderMaskedMultiHeadAttention", attendWhileDecoding, {0, 0, 0, ElementType::Unknown}},
        {"PagedAttention SparseAttention", attendWithFixedCaches},
        {"LinearAttention", attendLinearly},
        {"PackedMultiHeadAttention", attendWithoutPadding},
        {"RemovePadding", removePadding, {0, ElementType::Int32}},
        {"RestorePadding", [](In in) { in.give({in.shape(1, 2)[0], in.size(1, 1), in.shape(0, 2)[1]}); }},
        {"GemmaRotaryEmbedding", rotateQueriesAndKeys, {1}, false},
        {"LongformerAttention", keepShape},
        {"PackedAttention", [](In in) { in.give({in.shape(0, 2)[0], projectedWidths(in)[2]}); }},
        {"RelativePositionBias", [](In in) { in.give({1, in.shape(0, 2)[1], in.scalar(1), in.scalar(2)}); }},
        {"GatedRelativePositionBias",
         [](In in) {
             in.give({in.size(in.has(6) ? 6 : 0, 0), in.positive("num_heads"), in.size(2, 2), in.size(2, 3)});
         }},
    };
}

} // namespace opscope
