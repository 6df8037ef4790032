#include "core/match/type_warnings.h"

#include "core/base/text.h"
#include "core/onnx/runtime_operators.h"

#include <fmt/format.h>

#include <algorithm>

namespace opscope {
namespace {

/// The string in `type == 'Conv'`, which is also what a quoted type comes to.
std::optional<TypeName> comparedType(const Expr& expr) {
    if (expr.operations != std::vector{Operation::Equal} || expr.operands[0].field != "type")
        return std::nullopt;
    const auto* text = std::get_if<std::string>(&expr.operands[1].literal);
    return text == nullptr ? std::nullopt : std::optional(TypeName{{}, *text, expr.operands[1].origin});
}

} // namespace

std::vector<std::string> knownTypes(const Model& model) {
    std::vector<std::string> known;
    for (const auto& op : model.operators)
        known.push_back(op->type);
    known.insert(known.end(), model.standardTypes.begin(), model.standardTypes.end());
    for (const RuntimeOperator& op : runtimeOperators())
        known.emplace_back(op.type);
    return known;
}

std::vector<Diagnostic> unknownTypeWarnings(const Model& model, const Query& query) {
    const std::vector<std::string> known = knownTypes(model);
    std::vector<TypeName> unknown;
    const auto collect = [&](const auto& syntax) {
        std::ranges::copy_if(syntax.types, std::back_inserter(unknown), [&](const TypeName& name) {
            return std::ranges::none_of(
                known, [&](const std::string& type) { return equalIgnoringCase(type, name.type); });
        });
    };
    forEachPattern(query, collect);
    forEachExpr(query, [&](const Expr& expr) {
        collect(expr);
        if (const std::optional<TypeName> name = comparedType(expr);
            name && std::ranges::count(known, name->type) == 0)
            unknown.push_back(*name);
    });
    std::ranges::stable_sort(unknown, {}, [](const TypeName& name) { return name.origin.begin; });

    constexpr std::size_t mostWarnings = 20;
    std::vector<Diagnostic> warnings;
    for (const TypeName& name : std::span(unknown).first(std::min(unknown.size(), mostWarnings))) {
        std::vector<std::string> candidates = known;
        for (const FieldInfo& field : fieldTable()) {
            if (field.owner == Sort::Node && field.sort == Sort::Boolean)
                candidates.emplace_back(field.name);
        }
        warnings.push_back(
            {printable(fmt::format("neither ONNX nor this model has an operator '{}'; did you mean '{}'?",
                                   name.type, nearestName(name.type, candidates))),
             name.origin});
    }
    return warnings;
}

} // namespace opscope
