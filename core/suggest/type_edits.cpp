#include "core/suggest/type_edits.h"

#include "core/base/text.h"
#include "core/query/expressions.h"

#include <algorithm>

namespace opscope {
namespace {

/// In the spelling of `like`, which lists types.
Expr listing(std::vector<TypeName> names, const Expr& like, Arity arity) {
    if (names.empty())
        return literalOf(false);
    if (like.kind == Expr::Kind::Types)
        return typeTestOf(subjectOf(bareSubject(arity)), std::move(names));
    if (names.size() == 1)
        return comparisonOf(like.operands[0], Operation::Equal, literalOf(names.front().type));
    Expr strings{.kind = Expr::Kind::Set, .sort = Sort::List};
    for (const TypeName& name : names)
        strings.operands.push_back(literalOf(name.type));
    return comparisonOf(like.operands[0], Operation::In, std::move(strings));
}

std::optional<Expr> listingMore(const Expr& condition, const TypeList& types, Arity arity) {
    std::optional<std::vector<TypeName>> names = listedTypes(condition, arity);
    if (!names)
        return std::nullopt;
    for (const std::string& type : types) {
        if (std::ranges::none_of(*names,
                                 [&](const TypeName& name) { return name.type == type && !name.domain; }))
            names->push_back({{}, type, {}});
    }
    return listing(std::move(*names), condition, arity);
}

std::optional<Expr> listingFewer(const Expr& condition, const TypeList& types, Arity arity) {
    std::optional<std::vector<TypeName>> names = listedTypes(condition, arity);
    if (!names)
        return std::nullopt;
    std::erase_if(*names, [&](const TypeName& name) {
        return std::ranges::any_of(
            types, [&](const std::string& type) { return equalIgnoringCase(type, name.type); });
    });
    return listing(std::move(*names), condition, arity);
}

} // namespace

Expr anyOfTypes(const TypeList& types, Arity arity) {
    std::vector<TypeName> names;
    for (const std::string& type : types)
        names.push_back({{}, type, {}});
    return listing(std::move(names), {.kind = Expr::Kind::Types}, arity);
}

bool listsTypes(const Expr& condition, Arity arity) {
    return listedTypes(condition, arity).has_value();
}

Expr withTypes(Expr predicate, const TypeList& types, Arity arity) {
    if (std::optional<Expr> fewer = listingFewer(negationOf(predicate), types, arity))
        return negationOf(std::move(*fewer));
    for (Expr& choice :
         predicate.kind == Expr::Kind::Or ? std::span(predicate.operands) : std::span(&predicate, 1)) {
        if (std::optional<Expr> more = listingMore(choice, types, arity)) {
            choice = std::move(*more);
            return predicate;
        }
    }
    return junctionOf(Expr::Kind::Or, listOf(std::move(predicate), anyOfTypes(types, arity)));
}

Expr withoutTypes(Expr predicate, const TypeList& types, Arity arity) {
    for (Expr& condition :
         predicate.kind == Expr::Kind::And ? std::span(predicate.operands) : std::span(&predicate, 1)) {
        if (std::optional<Expr> fewer = listingFewer(condition, types, arity)) {
            condition = std::move(*fewer);
            return predicate;
        }
        if (std::optional<Expr> more = listingMore(negationOf(condition), types, arity)) {
            condition = negationOf(std::move(*more));
            return predicate;
        }
    }
    return junctionOf(Expr::Kind::And, listOf(std::move(predicate), negationOf(anyOfTypes(types, arity))));
}

} // namespace opscope
