#include "core/suggest/features.h"

#include "core/base/text.h"
#include "core/match/datum_operations.h"
#include "core/query/expressions.h"
#include "core/query/parser.h"
#include "core/query/printer.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <map>
#include <ranges>

namespace opscope {
namespace {

using FeatureCosts = std::map<std::string, int>;

void addValueFeatures(FeatureCosts& costs, const std::string& value, int cost) {
    for (const char* field : {"rank", "dtype", "is_constant", "is_graph_input", "is_graph_output"})
        costs.emplace(fmt::format("{}.{}", value, field), cost);
    for (const char* field : {"source_op.type", "shape[0]", "shape[1]", "shape[-1]", "value"})
        costs.emplace(fmt::format("{}.{}", value, field), cost + 1);
    costs.emplace(value + ".shape", cost + 2);
}

void addScopeFeatures(FeatureCosts& costs, const std::string& bare, const std::string& scope) {
    for (const auto part : std::views::split(scope, '/')) {
        const std::string word(part.begin(), part.end());
        const std::string stem = word.substr(0, word.find_last_not_of("0123456789._") + 1);
        if (!stem.empty() && printable(word) == word) {
            costs.emplace(fmt::format("{} in {}scope", printLiteral(stem), bare), 4);
            costs.emplace(fmt::format("{} in {}scope", printLiteral(word), bare), 6);
        }
    }
}

void addNodeFeatures(FeatureCosts& costs, const Model& model, const std::string& bare, const Node& node) {
    constexpr std::size_t inputsLookedAt = 3;
    for (const auto* attributes : {&node.attributes, &node.op->defaults}) {
        for (const Attribute& attribute : *attributes)
            costs.emplace(bare + attributeField(attribute.name), 2);
    }
    for (std::size_t slot = 0; slot < std::min(node.inputs.size(), inputsLookedAt); ++slot)
        addValueFeatures(costs, fmt::format("{}inputs[{}]", bare, slot), 3);
    for (const NodeId reader : model.consumers[node.id.index])
        costs.emplace(fmt::format("any(reader.type == {} for reader in {}outputs[0].dest_ops)",
                                  printLiteral(model[reader].type()), bare),
                      4);
    addScopeFeatures(costs, bare, node.scope);
}

/// A float32 with the digits that it was most likely written with.
double withFewestDigits(double number) {
    if (std::abs(number) > 3.4e38 || double{static_cast<float>(number)} != number)
        return number;
    const std::string digits = fmt::format("{}", static_cast<float>(number));
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
}

std::optional<Expr> scalarOf(const Datum& datum) {
    if (const auto* flag = datum.as<bool>())
        return literalOf(*flag);
    if (const auto* integer = datum.as<std::int64_t>())
        return literalOf(*integer);
    if (const auto* real = datum.as<double>(); real != nullptr && std::isfinite(*real))
        return literalOf(withFewestDigits(*real));
    if (const auto* text = datum.as<std::string_view>(); text != nullptr && printable(*text) == *text)
        return literalOf(std::string(*text));
    return std::nullopt;
}

} // namespace

std::vector<NodeFeature> featuresFor(const Model& model, const Slot& slot, std::span<const Subjects> samples,
                                     std::span<const Let> lets) {
    FeatureCosts costs;
    const std::string bare = slot.arity == Arity::Step ? "y." : "x.";
    if (slot.isOfValue) {
        addValueFeatures(costs, "v", 2);
    } else {
        costs.emplace(bare + "type", 1);
        for (const char* field : {"is_computing_op", "is_passive", "is_activation", "is_elementwise",
                                  "is_shape_arithmetic", "fan_out", "fan_in", "num_of_input", "is_boundary"})
            costs.emplace(bare + field, std::string_view(field).starts_with("is_") ? 2 : 3);
        addValueFeatures(costs, bare + "outputs[0]", 3);
        for (const char* pointless : {"outputs[0].source_op.type", "outputs[0].is_graph_input"})
            costs.erase(bare + pointless);
        if (slot.arity == Arity::Step)
            costs.insert({{"carries_data(x, y)", 2}, {"x.type", 3}});
        for (const Subjects& sample : samples) {
            if (const Node* node = bareNodeOf(sample, slot.arity))
                addNodeFeatures(costs, model, bare, *node);
        }
    }
    std::vector<NodeFeature> features;
    for (const auto& [text, cost] : costs) {
        if (Result<Expr> expr = parsePredicate(text, slot.arity, lets))
            features.push_back({std::move(*expr), cost, text == bare + "type"});
    }
    return features;
}

std::optional<Expr> valueOf(const Predicate& expr, const Subjects& subjects) {
    constexpr std::int64_t longestList = 8;
    Scratch scratch;
    const Datum datum = expr.evaluate(subjects, scratch);
    if (datum.as<std::string_view>() != nullptr || length(datum).isUnknown())
        return scalarOf(datum);
    const std::int64_t size = *length(datum).as<std::int64_t>();
    if (size > longestList)
        return std::nullopt;
    Expr list{.kind = Expr::Kind::List, .sort = Sort::List, .height = 1};
    for (std::int64_t place = 0; place < size; ++place) {
        std::optional<Expr> item = scalarOf(element(datum, {place}, scratch));
        if (!item)
            return std::nullopt;
        list.operands.push_back(std::move(*item));
    }
    return list;
}

} // namespace opscope
