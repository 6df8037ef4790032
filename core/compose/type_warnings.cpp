#include "core/compose/type_warnings.h"

#include "core/base/text.h"
#include "core/onnx/runtime_operators.h"
#include "core/onnx/signatures.h"
#include "core/query/checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace opscope {
namespace {

/// The string in `type == 'Conv'`, which is also what a quoted type comes to.
std::optional<TypeName> comparedType(const Expr& expr) {
    if (expr.operations != std::vector{Operation::Equal} || expr.operands[0].field != "type")
        return std::nullopt;
    const auto* text = std::get_if<std::string>(&expr.operands[1].literal);
    return text == nullptr ? std::nullopt : std::optional(TypeName{{}, *text, expr.operands[1].origin});
}

/// An operator type that is not known, or any attribute.
struct Mention {
    std::string word;
    TextRange range;
    bool isAttribute = false;
};

void findUnknown(const std::vector<std::string>& known, const Query& query, std::vector<Mention>& mentions) {
    const auto collect = [&](const auto& syntax) {
        for (const TypeName& name : syntax.types) {
            if (std::ranges::none_of(
                    known, [&](const std::string& type) { return equalIgnoringCase(type, name.type); }))
                mentions.push_back({name.type, name.origin});
        }
    };
    forEachPattern(query, collect);
    forEachExpr(query, [&](const Expr& expr) {
        collect(expr);
        if (const std::optional<TypeName> name = comparedType(expr);
            name && std::ranges::count(known, name->type) == 0)
            mentions.push_back({name->type, name->origin});
        if (expr.kind == Expr::Kind::Index && expr.operands[0].sort == Sort::Attributes) {
            if (const auto* name = std::get_if<std::string>(&expr.operands[1].literal))
                mentions.push_back({*name, expr.operands[1].origin, true});
        }
    });
    for (const Let& let : query.lets) {
        if (let.value.inner.query)
            findUnknown(known, *let.value.inner.query, mentions);
    }
}

std::string typeWarning(const std::string& word, std::vector<std::string> candidates) {
    for (const FieldInfo& field : fieldTable()) {
        if (field.owner == Sort::Node && field.sort == Sort::Boolean)
            candidates.emplace_back(field.name);
    }
    const std::string_view field = fieldKnownAs(Sort::Node, word);
    return fmt::format("neither ONNX nor this model has an operator '{}'; did you mean '{}'?", word,
                       field.empty() ? nearestName(word, candidates) : field);
}

std::vector<std::string> knownAttributes(const Model& model) {
    std::set<std::string_view> names;
    for (const auto& op : model.operators) {
        for (const Attribute& attribute : op->defaults)
            names.insert(attribute.name);
    }
    for (const Node& node : model.nodes) {
        for (const Attribute& attribute : node.attributes)
            names.insert(attribute.name);
    }
    return {names.begin(), names.end()};
}

bool isRuntimeAttribute(const std::string& word) {
    return std::ranges::any_of(runtimeOperators(), [&](const RuntimeOperator& op) {
        return std::ranges::count(parametersIn(op.attributes), word, &RuntimeOperator::Parameter::name) > 0;
    });
}

/// Empty if the model, ONNX or ONNX Runtime knows the attribute.
std::string attributeWarning(const std::string& word, const std::vector<std::string>& known) {
    if (std::ranges::count(known, word) > 0 || isRuntimeAttribute(word) || isStandardAttribute(word))
        return {};
    std::vector<std::string> alike;
    std::ranges::copy_if(known, std::back_inserter(alike), [&](const std::string& name) {
        return name.starts_with(word) || name.starts_with(word.substr(0, word.find('_')) + '_');
    });
    const std::string_view nearest = nearestName(word, alike.empty() ? known : alike);
    return fmt::format("neither ONNX nor this model has an attribute '{}'{}", word,
                       nearest.empty() ? "" : fmt::format("; did you mean '{}'?", nearest));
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
    std::vector<Mention> mentions;
    findUnknown(known, query, mentions);
    std::ranges::stable_sort(mentions, {}, [](const Mention& mention) { return mention.range.begin; });
    // A name's meaning is met once for each use.
    const auto repeats = std::ranges::unique(mentions, {}, [](const Mention& mention) {
        return std::tuple(mention.range.begin, mention.range.end, std::string_view(mention.word));
    });
    mentions.erase(repeats.begin(), repeats.end());

    std::optional<std::vector<std::string>> attributes;
    std::vector<Diagnostic> warnings;
    constexpr std::size_t mostWarnings = 20;
    for (const Mention& mention : mentions) {
        if (mention.isAttribute && !attributes)
            attributes = knownAttributes(model);
        const std::string message = mention.isAttribute ? attributeWarning(mention.word, *attributes)
                                                        : typeWarning(mention.word, known);
        if (!message.empty())
            warnings.push_back({printable(message), mention.range});
        if (warnings.size() == mostWarnings)
            break;
    }
    return warnings;
}

} // namespace opscope
