#include "core/diagram/summary.h"

#include "core/base/text.h"
#include "core/graph/display.h"
#include "core/graph/operator_classes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

namespace opscope {
namespace {

constexpr std::size_t mostPlainTypes = 4;
/// Beside a block, so few operators are its scale, its shift or its casts.
constexpr std::uint32_t mostBesideBlock = 2;

bool typeHasAny(const Node& node, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(
        parts, [&](std::string_view part) { return node.type().find(part) != std::string::npos; });
}

bool isProduct(const Node& node) {
    return typeHasAny(node, {"MatMul", "Gemm"});
}

/// A product of two activations is plain arithmetic, as in a table of angles.
bool isLayer(const Model& model, const NodeTraits& traits, const Node& node) {
    const auto mayBeWeight = [&](ValueId id) {
        return id && (traits.isWeight(model[id]) || !model[id].producer);
    };
    if (isProduct(node))
        return std::ranges::any_of(node.inputs, mayBeWeight);
    return node.op->function || typeHasAny(node, {"Conv", "Attention", "LSTM", "GRU", "RNN", "Einsum"});
}

bool isActivation(const Node& node) {
    static const OperatorClass& activations = *classOfField("is_activation");
    return activations.has(*node.op);
}

bool isEmbedding(const Model& model, const NodeTraits& traits, const Node& node) {
    if (node.type() != "Gather" || node.inputs.size() != 2 || !node.inputs[0] ||
        !traits.isWeight(model[node.inputs[0]]) || !traits.isData(node.id))
        return false;
    const ValueType& table = model[node.inputs[0]].type;
    return table.shape && table.shape->size() == 2 && table.element != ElementType::Int64;
}

/// Whether a summary names an operator: a layer, an activation, a pool and the like, but no plain arithmetic.
bool isTelling(const Model& model, const NodeTraits& traits, const Node& node) {
    if (traits.isQuantizer[node.id.index])
        return false;
    return isLayer(model, traits, node) || !node.bodies.empty() || isActivation(node) ||
           !node.domain().empty() || isEmbedding(model, traits, node) ||
           typeHasAny(node, {"Norm", "Pool", "Softmax", "TopK", "NonMaxSuppression", "RoiAlign", "Resize",
                             "Upsample", "GridSample", "LRN", "FT"});
}

} // namespace

std::string Summary::text(std::size_t mostTerms) const {
    std::vector<const Term*> kept;
    for (const Term& term : terms)
        kept.push_back(&term);
    std::ranges::stable_sort(kept, std::greater<>(), &Term::weight);
    kept.resize(std::min(kept.size(), mostTerms));
    std::ranges::sort(kept);
    std::vector<std::string> texts;
    for (const Term* term : kept)
        texts.push_back(term->count > 1 ? fmt::format("{} × ({})", groupedDigits(term->count), term->text)
                                        : term->text);
    return fmt::format("{}{}", fmt::join(texts, ", "), kept.size() < terms.size() ? ", …" : "");
}

/// Collects the parts of one summary.
class Summarizer::Writer {
public:
    Writer(Summarizer& summarizer, std::function<bool(NodeId)> holds)
        : summarizer_(summarizer),
          model_(summarizer.model_),
          outline_(summarizer.outline_),
          holds_(std::move(holds)) {}

    /// Counts the groups in it that read alike.
    void survey(const Group& group) {
        for (const GroupId id : group.children) {
            const Group& child = outline_[id];
            if (child.dataCount == 0 || !child.term.empty())
                continue;
            if (mayRepeat(child))
                ++likeGroups_[summarizer_.of(id).text()];
            if (!mayRepeat(child) || child.lineup.empty())
                survey(child);
        }
    }

    void addContent(const Group& group) {
        for (const NodeId id : group.nodes)
            addNode(model_[id]);
        for (const GroupId id : group.children)
            addGroup(outline_[id]);
    }

    void addGroup(const Group& group) {
        if (group.dataCount == 0)
            return;
        if (!group.term.empty()) {
            addBlock(group);
        } else if (const std::string text = mayRepeat(group) ? summarizer_.of(group.id).text() : "";
                   !text.empty() && likeGroups_[text] > (countsFromTwo(group) ? 1U : 2U)) {
            parts_.push_back({group.end, {text, 1, group.dataCount}, true});
            summary_.layerCount += summarizer_.of(group.id).layerCount;
        } else {
            addContent(group);
        }
    }

    void addNode(const Node& node) {
        if (!outline_.traits.isInOverview(node.id))
            return;
        if (!isTelling(model_, outline_.traits, node)) {
            plain_.push_back(node.id);
            return;
        }
        const bool embeds = isEmbedding(model_, outline_.traits, node);
        bool isLayered = embeds || isLayer(model_, outline_.traits, node);
        std::string text = embeds ? "embedding" : printable(node.type());
        if (isActivation(node))
            text = inItsMlp(text, {&node.id, 1});
        for (const GraphId body : node.bodies) {
            if (const Summary& inside = summarizer_.of(Outline::rootOf(body)); inside.layerCount > 0) {
                text = fmt::format("{} ({})", node.type(), inside.text());
                isLayered = true;
            }
        }
        summary_.layerCount += isLayered ? 1 : 0;
        parts_.push_back({outline_.traits.order[node.id.index], {text, 1, isLayered ? 3U : 1U}});
    }

    Summary finish() {
        if (parts_.size() == 1 && plain_.size() <= mostBesideBlock)
            summary_.soleBlock = lastBlock_;
        std::ranges::stable_sort(parts_, {}, &Part::end);
        absorbParts();
        std::map<std::pair<std::string_view, bool>, std::size_t> places;
        for (const Part& part : parts_) {
            const auto [place, isNew] =
                places.try_emplace({part.term.text, part.isRepeated}, summary_.terms.size());
            if (isNew) {
                summary_.terms.push_back(part.term);
                continue;
            }
            summary_.terms[place->second].count += part.isRepeated ? 1 : 0;
            summary_.terms[place->second].weight += part.term.weight;
        }
        if (summary_.terms.empty())
            namePlainOperators();
        return std::move(summary_);
    }

private:
    struct Part {
        std::uint32_t end = 0;
        Summary::Term term;
        bool isRepeated = false;
    };

    /// A group that is nothing but a repetition counts as its instances.
    bool mayRepeat(const Group& group) {
        const Summary& summary = summarizer_.of(group.id);
        const bool isRepetition = summary.terms.size() == 1 && summary.terms.front().count > 1;
        const bool isInRun = !group.lineup.empty();
        return !isRepetition && group.kind != Group::Kind::Stretch && !summary.soleBlock &&
               (summary.layerCount > (isInRun ? 0U : 1U) || (group.isMainRepeat && isLayerless()));
    }

    bool isLayerless() const {
        return std::ranges::none_of(model_.operators, [](const auto& op) { return op->isComputing; });
    }

    /// Two attentions in a layer are no repetition worth a count, but two entries of a list are.
    bool countsFromTwo(const Group& group) {
        return summarizer_.of(group.id).terms.size() > 1 || !group.lineup.empty() ||
               group.name.find('.') != std::string::npos;
    }

    void addBlock(const Group& block) {
        std::string text(block.term);
        if (block.role == BlockRole::Activation)
            text = inItsMlp(text, outline_.nodesIn(block.id));
        const bool isLayered = block.role == BlockRole::Attention || block.role == BlockRole::Linear ||
                               block.role == BlockRole::Convolution;
        summary_.layerCount += isLayered ? 1 : 0;
        parts_.push_back({block.end, {text, 1, block.dataCount + (isLayered ? 2U : 0U)}});
        lastBlock_ = block.id;
    }

    /// Whether a product comes within a few steps that only move, gate or shift data.
    bool meetsProduct(NodeId from, const Adjacency<NodeId>& onward, bool& isGated, int steps = 5) const {
        return steps > 0 && std::ranges::any_of(onward[from.index], [&](NodeId id) {
                   const Node& node = model_[id];
                   if (!outline_.traits.isData(id) || !holds_(id))
                       return false;
                   if (isProduct(node))
                       return true;
                   const bool isUpstream = &onward == &model_.producers;
                   const bool gates = !isUpstream && node.type() == "Mul";
                   const bool passes = gates || outline_.traits.isPassage(id) ||
                                       typeHasAny(node, {"Reshape", "Cast", "Dropout"}) ||
                                       (isUpstream && typeHasAny(node, {"Add", "Slice", "Split"}));
                   const bool meets = passes && meetsProduct(id, onward, isGated, steps - 1);
                   isGated = isGated || (meets && gates);
                   return meets;
               });
    }

    /// "MLP with GELU" for an activation between two products.
    std::string inItsMlp(const std::string& activation, std::span<const NodeId> nodes) {
        std::vector<NodeId> data;
        std::ranges::copy_if(nodes, std::back_inserter(data),
                             [&](NodeId id) { return outline_.traits.isData(id); });
        const auto [first, last] =
            std::ranges::minmax(data, {}, [&](NodeId id) { return outline_.traits.order[id.index]; });
        bool isGated = false;
        if (!meetsProduct(first, model_.producers, isGated) || !meetsProduct(last, model_.consumers, isGated))
            return activation;
        hasMlp_ = true;
        // Its products are layers even if the data chooses their weights, as among experts.
        summary_.layerCount = std::max<std::size_t>(summary_.layerCount, 1);
        return (isGated ? "gated MLP with " : "MLP with ") + activation;
    }

    /// The projections of attention and of an MLP go without saying.
    void absorbParts() {
        const auto has = [&](std::string_view text) {
            return std::ranges::any_of(parts_, [&](const Part& part) { return part.term.text == text; });
        };
        const bool hasAttention = has("attention");
        const bool isRotary = hasAttention && has("RoPE");
        std::erase_if(parts_, [&](const Part& part) {
            const std::string& text = part.term.text;
            return !part.isRepeated &&
                   ((isRotary && text == "RoPE") ||
                    ((hasAttention || hasMlp_) && (text == "linear" || text == "MatMul" || text == "Gemm")));
        });
        for (Part& part : parts_) {
            if (isRotary && part.term.text == "attention")
                part.term.text = "attention with RoPE";
        }
    }

    void namePlainOperators() {
        const auto counts = typeCounts(model_, plain_);
        for (const auto& [type, count] : std::span(counts).first(std::min(counts.size(), mostPlainTypes)))
            summary_.terms.push_back({printable(type), 1, count});
        if (counts.size() > mostPlainTypes)
            summary_.terms.push_back({"…"});
    }

    Summarizer& summarizer_;
    const Model& model_;
    const Outline& outline_;
    std::function<bool(NodeId)> holds_;
    std::map<std::string, std::size_t> likeGroups_;
    std::vector<Part> parts_;
    std::vector<NodeId> plain_;
    GroupId lastBlock_;
    bool hasMlp_ = false;
    Summary summary_;
};

const Summary& Summarizer::of(GroupId id) {
    if (const auto found = known_.find(id); found != known_.end())
        return found->second;
    const Group& group = outline_[id];
    // The groups of a run come in order, so this one is known by now, or else is the only one asked for.
    if (const auto before = known_.find(group.previous); before != known_.end())
        return known_[id] = before->second;
    Writer writer(*this,
                  [&](NodeId node) { return outline_.commonGroup(id, outline_.groupOf[node.index]) == id; });
    writer.survey(group);
    writer.addContent(group);
    Summary summary = writer.finish();
    // A block is named by its title, so its summary is all its operators.
    if (const bool isBlock = group.kind == Group::Kind::Block && group.children.empty();
        isBlock || summary.terms.empty()) {
        std::vector<NodeId> nodes = outline_.nodesIn(id);
        std::erase_if(nodes, [&](NodeId node) {
            return model_[node].op->isConstant || (group.dataCount > 0 && !outline_.traits.isData(node));
        });
        std::ranges::sort(nodes, {}, [&](NodeId node) { return outline_.traits.order[node.index]; });
        summary.terms.clear();
        for (std::set<std::string_view> seen; const NodeId node : nodes) {
            if (seen.insert(model_[node].type()).second)
                summary.terms.push_back({printable(model_[node].type())});
        }
    }
    return known_[id] = std::move(summary);
}

Summary Summarizer::of(std::span<const NodeId> nodes) {
    const std::set<NodeId> held(nodes.begin(), nodes.end());
    Writer writer(*this, [&](NodeId node) { return held.contains(node); });
    std::set<GroupId> blocks;
    for (const NodeId id : nodes) {
        const Group& group = outline_[outline_.groupOf[id.index]];
        const bool isInBlock = !group.term.empty() && std::ranges::all_of(group.nodes, [&](NodeId node) {
            return !outline_.traits.isData(node) || held.contains(node);
        });
        if (!isInBlock)
            writer.addNode(model_[id]);
        else if (blocks.insert(group.id).second)
            writer.addGroup(group);
    }
    return writer.finish();
}

} // namespace opscope
