#include "core/view/references.h"

#include "core/base/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>

namespace opscope {
namespace {

template <typename Id>
std::uint32_t placeAmong(const std::vector<Id>& sorted, Id id) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(sorted, id) - sorted.begin());
}

/// The one at that place, if there are as many as there were.
NodeId atSamePlace(const std::vector<NodeId>& nodes, std::uint32_t place, std::uint32_t count) {
    return nodes.size() == count && place < count ? nodes[place] : NodeId();
}

/// An exporter's counter gives such a name to another node as soon as one is added before it.
bool isCounted(std::string_view name) {
    return name.empty() || (name.back() >= '0' && name.back() <= '9');
}

/// Modules may get other names, but "layer.3" does not become "layer.4".
bool areCountedAlike(std::string scope, std::string other) {
    if (scope.empty() || other.empty())
        return true;
    static const RE2 words(R"(\D+)");
    RE2::GlobalReplace(&scope, words, " ");
    RE2::GlobalReplace(&other, words, " ");
    return trimmed(scope) == trimmed(other);
}

std::optional<std::uint64_t> hashIn(const std::string& text) {
    std::uint64_t hash = 0;
    const bool isRead = std::from_chars(text.data(), text.data() + text.size(), hash, 16).ec == std::errc();
    return isRead ? std::optional(hash) : std::nullopt;
}

} // namespace

std::string Reference::mention() const {
    const std::string quoted = '\'' + printable(name) + '\'';
    if (kind == Kind::Node && node)
        return node->name.empty() ? "an unnamed " + printable(node->type)
                                  : printable(node->type) + " '" + printable(node->name) + '\'';
    return (kind == Kind::Value ? "the value " : (kind == Kind::Module ? "the module " : "the block ")) +
           quoted;
}

std::string Referrer::neighboursOf(NodeId node) const {
    constexpr std::size_t mostTypes = 8;
    const auto typesOf = [&](std::span<const NodeId> nodes) {
        std::set<std::string_view> types;
        // Whether these are there depends on the exporter's settings.
        for (const NodeId id : nodes) {
            if (modules_.traits.isData(id) || !modules_.traits.isData(node))
                types.insert(model_[id].type());
        }
        std::string text;
        for (std::size_t count = 0; const std::string_view type : types)
            text += ++count <= mostTypes ? validUtf8(type) + ' ' : "";
        return text;
    };
    return std::string(
        trimmed(typesOf(model_.producers[node.index]) + "> " + typesOf(model_.consumers[node.index])));
}

const Referrer::Nodes& Referrer::nodesOf(const std::string& type) {
    if (byType_.empty()) {
        std::vector<Nodes*> byOperator;
        for (const auto& op : model_.operators)
            byOperator.push_back(&byType_[validUtf8(op->type)]);
        for (const Node& node : model_.nodes)
            byOperator[node.op->index]->push_back(node.id);
    }
    return byType_[type];
}

Referrer::TypeIndex& Referrer::indexOf(const std::string& type) {
    const auto [index, isNew] = indexes_.try_emplace(type);
    for (const NodeId id : isNew ? nodesOf(type) : std::span<const NodeId>()) {
        const std::string neighbours = neighboursOf(id);
        index->second.byName[validUtf8(model_[id].name)].push_back(id);
        index->second.byNeighbours[neighbours].push_back(id);
        index->second.byNeighboursAndScope[{neighbours, validUtf8(model_[id].scope)}].push_back(id);
    }
    return index->second;
}

Referrer::LineageIndex& Referrer::lineagesOf(const std::string& type) {
    const auto [index, isNew] = lineageIndexes_.try_emplace(type);
    for (const NodeId id : isNew ? nodesOf(type) : std::span<const NodeId>()) {
        const std::uint64_t upstream = lineage().upstream(id);
        const std::uint64_t downstream = lineage().downstream(id);
        index->second.byUpstream[upstream].push_back(id);
        index->second.byDownstream[downstream].push_back(id);
        index->second.byBoth[{upstream, downstream}].push_back(id);
    }
    return index->second;
}

const std::vector<ValueId>& Referrer::valuesCalled(const std::string& name) {
    if (values_.empty()) {
        for (const Value& value : model_.values) {
            if (!value.producer || value.isGraphOutput)
                values_[validUtf8(value.name)].push_back(value.id);
        }
    }
    return values_[name];
}

const std::map<std::string, std::vector<GroupId>>& Referrer::modulesByPath() {
    if (paths_.empty()) {
        for (const Group& group : modules_.groups) {
            if (group.parent && group.kind == Group::Kind::Module)
                paths_[validUtf8(modules_.pathOf(group.id))].push_back(group.id);
        }
    }
    return paths_;
}

const Lineage& Referrer::lineage() {
    return lineage_ ? *lineage_ : lineage_.emplace(model_);
}

NodeReference Referrer::describe(NodeId id) {
    const Node& node = model_[id];
    NodeReference reference{validUtf8(node.name), validUtf8(node.type()), validUtf8(node.scope),
                            neighboursOf(id)};
    TypeIndex& index = indexOf(reference.type);
    const Nodes& alike = index.byNeighbours[reference.neighbours];
    const Nodes& inScope = index.byNeighboursAndScope[{reference.neighbours, reference.scope}];
    reference.place = placeAmong(alike, id);
    reference.count = nextIndex(alike);
    reference.placeInScope = placeAmong(inScope, id);
    reference.countInScope = nextIndex(inScope);
    reference.upstream = fmt::format("{:016x}", lineage().upstream(id));
    reference.downstream = fmt::format("{:016x}", lineage().downstream(id));
    reference.weights = fmt::format("{:016x}", lineage().weights());
    return reference;
}

Reference Referrer::to(const Referent& referent) {
    if (referent.module) {
        std::string path = validUtf8(modules_.pathOf(referent.module));
        const std::uint32_t index = placeAmong(modulesByPath().at(path), referent.module);
        return {Reference::Kind::Module, std::nullopt, std::move(path), index};
    }
    if (referent.block)
        return {Reference::Kind::Block, describe(referent.node), validUtf8(*referent.block),
                referent.namesakes};
    if (referent.node)
        return {Reference::Kind::Node, describe(referent.node)};
    const Value& value = model_[referent.value];
    const std::string name = validUtf8(value.name);
    if (value.producer)
        return {Reference::Kind::Value, describe(value.producer), name, value.outputIndex};
    return {Reference::Kind::Value, std::nullopt, name, placeAmong(valuesCalled(name), value.id)};
}

NodeId Referrer::find(const NodeReference& reference) {
    TypeIndex& index = indexOf(reference.type);
    const Nodes& named = index.byName[reference.name];
    const NodeId namesake = named.size() == 1 && !reference.name.empty() ? named.front() : NodeId();
    if (namesake && (!isCounted(reference.name) || reference.upstream.empty()))
        return namesake;
    if (const NodeId inScope =
            atSamePlace(index.byNeighboursAndScope[{reference.neighbours, reference.scope}],
                        reference.placeInScope, reference.countInScope);
        inScope && !reference.scope.empty())
        return inScope;
    const NodeId found = findByStructure(reference, namesake);
    return found && areCountedAlike(reference.scope, model_[found].scope) ? found : NodeId();
}

NodeId Referrer::findByStructure(const NodeReference& reference, NodeId namesake) {
    const NodeId atPlace = atSamePlace(indexOf(reference.type).byNeighbours[reference.neighbours],
                                       reference.place, reference.count);
    const auto choose = [atPlace](const Nodes& fitting, bool isSure) {
        if (isSure && fitting.size() == 1)
            return fitting.front();
        return std::ranges::binary_search(fitting, atPlace) ? atPlace : NodeId();
    };
    const std::pair hashes(hashIn(reference.upstream), hashIn(reference.downstream));
    LineageIndex& index = lineagesOf(reference.type);
    const Nodes& sameUpstream = index.byUpstream[hashes.first];
    const Nodes& sameDownstream = index.byDownstream[hashes.second];
    const Nodes& sameBoth = index.byBoth[hashes];

    if (lineage().weights() != hashIn(reference.weights)) {
        const Nodes& fitting = sameBoth.empty() ? sameUpstream : sameBoth;
        // If like layers have come or gone, the next one may have taken the node's place.
        return choose(fitting, atPlace || std::ranges::binary_search(fitting, namesake));
    }
    if (sameUpstream.empty())
        return sameDownstream.empty() ? atPlace : choose(sameDownstream, true);
    return choose(sameDownstream.empty() ? sameUpstream : sameBoth, true);
}

ValueId Referrer::findValue(const Reference& reference) {
    if (const NodeId producer = reference.node ? find(*reference.node) : NodeId())
        return reference.index < model_[producer].outputs.size() ? model_[producer].outputs[reference.index]
                                                                 : ValueId();
    // An output of the model is the same whatever makes it.
    const std::vector<ValueId>& values = valuesCalled(reference.name);
    const std::size_t place = reference.node ? 0 : reference.index;
    return place < values.size() ? values[place] : ValueId();
}

GroupId Referrer::findModule(const Reference& reference) {
    const auto& paths = modulesByPath();
    if (const auto same = paths.find(reference.name); same != paths.end())
        return reference.index < same->second.size() ? same->second[reference.index] : GroupId();
    // The model may have been exported within a wrapper, or without one.
    const std::size_t slash = reference.name.find('/');
    std::vector<GroupId> found;
    for (const GroupId outer : modules_[Outline::rootOf(mainGraphId)].children) {
        if (const auto wrapped = paths.find(validUtf8(modules_[outer].name) + '/' + reference.name);
            wrapped != paths.end() && modules_.wrapsGraph(outer))
            found = wrapped->second;
    }
    if (found.empty() && slash != std::string::npos && !paths.contains(reference.name.substr(0, slash))) {
        if (const auto bare = paths.find(reference.name.substr(slash + 1)); bare != paths.end())
            found = bare->second;
    }
    return found.size() == 1 ? found.front() : GroupId();
}

std::optional<Referent> Referrer::find(const Reference& reference) {
    Referent referent;
    if (reference.kind == Reference::Kind::Module)
        referent.module = findModule(reference);
    else if (reference.kind == Reference::Kind::Value)
        referent.value = findValue(reference);
    else if (reference.node)
        referent.node = find(*reference.node);
    if (referent == Referent())
        return std::nullopt;
    if (reference.kind == Reference::Kind::Block) {
        referent.block = reference.name;
        referent.namesakes = reference.index;
    }
    return referent;
}

NodeId Referrer::findNode(const Reference& reference) {
    return reference.kind == Reference::Kind::Node && reference.node ? find(*reference.node) : NodeId();
}

} // namespace opscope
