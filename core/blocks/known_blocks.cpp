#include "core/blocks/known_blocks.h"

#include "core/base/disjoint_sets.h"
#include "core/graph/shape_arithmetic.h"
#include "core/match/answer.h"
#include "core/match/find.h"
#include "core/query/parser.h"
#include "core/query/query_file.h"

#include <algorithm>
#include <array>
#include <map>

namespace opscope {
namespace {

struct KnownKind {
    std::string_view pattern;
    std::string_view term;
    BlockRole role;
    /// Each match has a type with one of these in its name, so a model without them needs no search.
    std::array<std::string_view, 4> hallmarks;
};

constexpr auto knownKinds = std::to_array<KnownKind>({
    {"attention", "attention", BlockRole::Attention, {"Softmax", "Attention"}},
    {"conv-bn", "Conv + BatchNorm", BlockRole::Convolution, {"BatchNormalization"}},
    {"gelu", "GELU", BlockRole::Activation, {"Gelu", "Erf", "Tanh"}},
    {"group-norm", "GroupNorm", BlockRole::Norm, {"GroupNorm", "InstanceNormalization"}},
    {"hard-swish", "hard-swish", BlockRole::Activation, {"Hard", "Clip", "Min"}},
    {"layer-norm", "LayerNorm", BlockRole::Norm, {"LayerNormalization", "Sub"}},
    {"linear", "linear", BlockRole::Linear, {"MatMul", "Gemm"}},
    {"mish", "Mish", BlockRole::Activation, {"Mish", "Softplus", "Log"}},
    {"qdq-pair", "quantization", BlockRole::Quantization, {"DequantizeLinear"}},
    {"rms-norm", "RMSNorm", BlockRole::Norm, {"RMSNormalization", "SimplifiedLayerNorm", "ReduceMean"}},
    {"rotary-embedding", "RoPE", BlockRole::Rotation, {"RotaryEmbedding", "Concat"}},
    {"silu", "SiLU", BlockRole::Activation, {"Sigmoid", "Exp", "Swish", "QuickGelu"}},
});

struct KnownPattern {
    std::string title;
    Query query;
};

const KnownPattern& knownPattern(std::string_view name) {
    static const std::map<std::string_view, KnownPattern> patterns = [] {
        const std::map<std::string_view, std::string_view> files{
#include "known_patterns.inc"
        };
        std::map<std::string_view, KnownPattern> parsed;
        for (const auto& [stem, text] : files) {
            const QueryFile file = decodeQueryFile(text).value();
            parsed.emplace(stem, KnownPattern{file.title, parseQuery(file.query).value()});
        }
        return parsed;
    }();
    return patterns.at(name);
}

bool mayHold(const Model& model, const KnownKind& kind) {
    return std::ranges::any_of(kind.hallmarks, [&](std::string_view part) {
        return !part.empty() && std::ranges::any_of(model.operators, [&](const auto& op) {
            return op->type.find(part) != std::string::npos;
        });
    });
}

std::vector<std::vector<NodeId>> connectedParts(const Model& model, std::vector<NodeId> nodes) {
    std::ranges::sort(nodes);
    DisjointSets sets(model.nodes.size());
    for (const NodeId id : nodes) {
        for (const NodeId producer : model.producers[id.index]) {
            if (std::ranges::binary_search(nodes, producer))
                sets.join(producer.index, id.index);
        }
    }
    std::map<std::uint32_t, std::size_t> places;
    std::vector<std::vector<NodeId>> parts;
    for (const NodeId id : nodes) {
        const std::size_t place = places.try_emplace(sets.leader(id.index), parts.size()).first->second;
        parts.resize(places.size());
        parts[place].push_back(id);
    }
    return parts;
}

} // namespace

std::vector<Block> findKnownBlocks(const Model& model, const Control& control) {
    FindOptions options{.roots = std::vector<NodeId>(), .analyses = Analyses::borrowing(model)};
    // Most nodes of an export are constants or shape arithmetic, which no such block ends in.
    const std::vector<bool> isShapeArithmetic = findShapeArithmetic(model);
    for (const Node& node : model.nodes) {
        if (!node.op->isConstant && !isShapeArithmetic[node.id.index])
            options.roots->push_back(node.id);
    }
    std::vector<const KnownKind*> kinds;
    std::vector<const FindQuery*> queries;
    for (const KnownKind& kind : knownKinds) {
        if (mayHold(model, kind))
            queries.push_back(knownPattern(kinds.emplace_back(&kind)->pattern).query.as<FindQuery>());
    }
    std::vector<Matches> found =
        findMatchesOfEach(model, queries, options, {control.stop}).value_or(std::vector<Matches>());
    std::vector<Block> blocks;
    for (std::size_t place = 0; place < found.size(); ++place) {
        const KnownKind& kind = *kinds[place];
        for (Match& match : found[place].list)
            blocks.push_back(
                {knownPattern(kind.pattern).title, kind.term, kind.role, std::move(match.nodes)});
    }
    return blocks;
}

Block blockCalled(std::string title, std::string_view term) {
    const auto* kind = std::ranges::find(knownKinds, term, &KnownKind::term);
    return kind == knownKinds.end() ? Block{std::move(title)}
                                    : Block{std::move(title), kind->term, kind->role};
}

std::vector<Block> blocksOf(const Answer& answer, const std::string& title, std::string_view pattern) {
    Block likeness{title.empty() ? "Matched" : title};
    if (const auto* kind = std::ranges::find(knownKinds, pattern, &KnownKind::pattern);
        kind != knownKinds.end())
        likeness = {title, kind->term, kind->role};
    std::vector<Block> blocks;
    if (answer.matches() == nullptr) {
        for (std::vector<NodeId>& part : connectedParts(answer.model(), answer.nodes()))
            blocks.emplace_back(likeness).nodes = std::move(part);
        return blocks;
    }
    for (const Match& match : answer.matches()->list) {
        blocks.emplace_back(likeness).nodes = match.nodes;
        if (title.empty())
            blocks.back().title = "Match " + std::to_string(blocks.size());
    }
    return blocks;
}

} // namespace opscope
