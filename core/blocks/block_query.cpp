#include "core/blocks/block_query.h"

#include "core/base/text.h"
#include "core/match/compiled_pattern.h"
#include "core/match/find.h"
#include "core/match/subgraphs.h"
#include "core/query/parser.h"
#include "core/query/printer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

namespace opscope {
namespace {

constexpr std::size_t mostSpelledNodes = 200;

/// Real numbers are left out, as their digits would have to be exact.
std::optional<std::string> conditionOnAttribute(const Attribute& attribute) {
    constexpr std::size_t mostElements = 8;
    const auto* scalars = std::get_if<std::vector<Scalar>>(&attribute.data);
    if (scalars == nullptr || scalars->empty() || scalars->size() > mostElements)
        return std::nullopt;
    std::vector<std::string> items;
    for (const Scalar& scalar : *scalars) {
        const auto* text = std::get_if<std::string>(&scalar);
        if (std::holds_alternative<double>(scalar) || (text != nullptr && printable(*text) != *text))
            return std::nullopt;
        items.push_back(text != nullptr ? printLiteral(*text)
                                        : std::to_string(std::get<std::int64_t>(scalar)));
    }
    return attributeField(attribute.name) +
           " == " + (attribute.isList ? fmt::format("[{}]", fmt::join(items, ", ")) : items.front());
}

/// Unlike Find Similar it does not say what comes from outside, which may differ between instances. A strict
/// one spells attributes, and which inputs are the same value.
class InstanceSpeller {
public:
    InstanceSpeller(const Model& model, const std::vector<NodeId>& instance, bool isStrict)
        : model_(model), instance_(instance), isStrict_(isStrict) {
        for (const NodeId id : instance)
            places_.emplace(id, places_.size());
        for (const NodeId id : instance) {
            for (const ValueId input : model[id].inputs) {
                if (input && places_.contains(model[input].producer))
                    ++readings_[model[input].producer];
                else if (input && isStrict && !model[input].isConstant)
                    ++outerReadings_[input];
            }
        }
    }

    /// Empty if the block has several ends.
    std::string asPattern() {
        const auto isEnd = [&](NodeId id) { return !readings_.contains(id); };
        if (std::ranges::count_if(instance_, isEnd) != 1)
            return {};
        return "find " + operatorPattern(model_[*std::ranges::find_if(instance_, isEnd)]);
    }

    std::string asGraph() const {
        std::vector<std::string> vertices;
        std::vector<std::string> edges;
        for (const NodeId id : instance_) {
            std::vector<std::string> conditions = conditionsOn(model_[id]);
            conditions.insert(conditions.begin(), typeOf(model_[id]));
            vertices.push_back(fmt::format("n{}: {}", places_.at(id), fmt::join(conditions, " and ")));
            for (const NodeId producer : model_.producers[id.index]) {
                if (places_.contains(producer))
                    edges.push_back(fmt::format("n{} -> n{}", places_.at(producer), places_.at(id)));
            }
        }
        return fmt::format("graph {}{}{}", fmt::join(vertices, ", "), edges.empty() ? "" : " edges ",
                           fmt::join(edges, ", "));
    }

private:
    static std::string typeOf(const Node& node) { return printType({{}, node.type(), {}}); }

    std::vector<std::string> conditionsOn(const Node& node) const {
        std::vector<std::string> conditions;
        for (const Attribute& attribute : isStrict_ ? node.attributes : std::span<const Attribute>()) {
            if (auto condition = conditionOnAttribute(attribute))
                conditions.push_back(std::move(*condition));
        }
        return conditions;
    }

    std::string operatorPattern(const Node& node) {
        std::vector<std::string> inputs;
        for (const ValueId input : countedInputs(node))
            inputs.push_back(input ? valuePattern(model_[input]) : "_");
        const std::vector<std::string> conditions = conditionsOn(node);
        const std::string guard =
            conditions.empty() ? "" : fmt::format("[{}]", fmt::join(conditions, " and "));
        return fmt::format("{}{}({})", typeOf(node), guard, fmt::join(inputs, ", "));
    }

    std::string valuePattern(const Value& value) {
        const bool isInner = places_.contains(value.producer);
        if (!isInner && outerReadings_[value.id] < 2)
            return "_";
        if (isInner && readings_.at(value.producer) == 1)
            return operatorPattern(model_[value.producer]);
        const auto [label, isNew] = labels_.emplace(value.id, fmt::format("$v{}", labels_.size() + 1));
        if (!isNew || !isInner)
            return label->second;
        const auto [sibling, isFirstOutput] = firstLabels_.emplace(value.producer, label->second);
        return isFirstOutput ? label->second + ":" + operatorPattern(model_[value.producer])
                             : fmt::format("{}[x == {}.source_op]", label->second, sibling->second);
    }

    const Model& model_;
    const std::vector<NodeId>& instance_;
    bool isStrict_;
    std::map<NodeId, std::size_t> places_;
    std::map<NodeId, std::size_t> readings_;
    std::map<ValueId, std::size_t> outerReadings_;
    std::map<ValueId, std::string> labels_;
    std::map<NodeId, std::string> firstLabels_;
};

/// How many of a query's matches are no instance. Nothing if it misses one, or takes too many steps.
std::optional<std::size_t> strayMatchesOf(const Model& model, const Query& query, const Repeat& repeat,
                                          const Control& control) {
    const SearchLimits bounds{.stepsAtRoot = 50'000, .steps = 200'000 + 50 * model.nodes.size()};
    const auto* pattern = std::get_if<FindQuery>(&query.form);
    const Result<Matches> matches =
        pattern != nullptr
            ? findMatches(model, *pattern, {.limits = bounds}, control)
            : findSubgraphs(model, rulesOf(model, std::get<GraphQuery>(query.form)), bounds, control);
    if (!matches || !matches->complete)
        return std::nullopt;
    const auto sorted = [](std::vector<NodeId> nodes) {
        std::ranges::sort(nodes);
        return nodes;
    };
    std::set<std::vector<NodeId>> found;
    for (const Match& match : matches->list)
        found.insert(sorted(match.nodes));
    const auto isFound = [&](const std::vector<NodeId>& instance) {
        return found.contains(sorted(instance));
    };
    if (!std::ranges::all_of(repeat.instances, isFound))
        return std::nullopt;
    return matches->list.size() - repeat.instances.size();
}

} // namespace

Result<std::optional<std::string>> queryForRepeat(const Model& model, const Repeat& repeat,
                                                  const Control& control) {
    const std::vector<NodeId>& instance = repeat.instances[repeat.instances.size() / 2];
    std::optional<std::string> best;
    if (instance.size() > mostSpelledNodes)
        return best;
    InstanceSpeller bare(model, instance, false);
    InstanceSpeller exact(model, instance, true);
    std::vector<std::string> texts{bare.asPattern(), exact.asPattern()};
    const std::size_t patterns = texts.size();
    texts.insert(texts.end(), {bare.asGraph(), exact.asGraph()});
    std::size_t fewestStrays = std::numeric_limits<std::size_t>::max();
    for (std::size_t place = 0; place < texts.size() && fewestStrays > 0; ++place) {
        // A graph says less than a pattern, so it is tried only if no pattern will do.
        if (best && place == patterns)
            break;
        const Result<Query> query = parseQuery(texts[place]);
        const auto strays = query ? strayMatchesOf(model, *query, repeat, control) : std::nullopt;
        if (control.stopped())
            return cancelled();
        if (strays && *strays < fewestStrays) {
            best = printQuery(*query);
            fewestStrays = *strays;
        }
    }
    return best;
}

} // namespace opscope
