#include "core/query/scope.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/query/checks.h"
#include "core/query/expressions.h"

#include <algorithm>
#include <ranges>

namespace opscope {
namespace {

bool speaksOfNode(const Expr& expr) {
    return expr.kind == Expr::Kind::Subject || (expr.kind == Expr::Kind::Types && expr.operands.empty()) ||
           std::ranges::any_of(expr.operands, speaksOfNode);
}

std::size_t ownParts(const Expr& expr);

std::size_t partsIn(const Expr& expr) {
    std::size_t parts = ownParts(expr);
    for (const Expr& operand : expr.operands)
        parts += partsIn(operand);
    return parts;
}

std::size_t ownParts(const Expr& expr) {
    constexpr std::size_t lettersInPart = 64;
    const auto* text = std::get_if<std::string>(&expr.literal);
    std::size_t letters = expr.label.size() + (text != nullptr ? text->size() : 0);
    for (const TypeName& type : expr.types)
        letters += lettersInPart / 2 + type.type.size();
    std::size_t parts = 1 + letters / lettersInPart;
    if (expr.inner.query)
        forEachExpr(*expr.inner.query, [&](const Expr& part) { parts += ownParts(part); });
    return parts;
}

void checkRoomFor(std::size_t nameCount) {
    if (nameCount >= limits::names)
        throw SyntaxError("the query is past the limit of " + counted(limits::names, "name"), {});
}

} // namespace

void Scope::define(const std::string& name, Meaning meaning) {
    checkRoomFor(definedCount_++);
    meanings_[name] = std::move(meaning);
}

void Scope::define(const Let& let) {
    const bool isBarePredicate = let.parameters.empty() && speaksOfNode(let.value);
    const auto expand = [this, let, isBarePredicate](std::vector<Expr> arguments) {
        Replacements replacements;
        for (std::size_t place = 0; place < let.parameters.size(); ++place)
            replacements[let.parameters[place]] = std::move(arguments[place]);
        return substituted(let.value, replacements, isBarePredicate ? arguments.data() : nullptr);
    };
    define(let.name, {isBarePredicate ? 1 : let.parameters.size(), expand, let.name});
}

const Scope::Meaning* Scope::find(std::string_view name) const {
    const auto found = meanings_.find(name);
    return found == meanings_.end() ? nullptr : &found->second;
}

const Scope::Local* Scope::findLocal(std::string_view name) const {
    for (const Local& local : std::views::reverse(std::span(locals_).subspan(firstVisible_))) {
        if (local.name == name)
            return &local;
    }
    return nullptr;
}

bool Scope::isTakenInPrint(std::string_view word) const {
    const Meaning* meaning = find(word);
    return (meaning != nullptr && meaning->printedName == word) || std::ranges::count(variables_, word) > 0;
}

void Scope::charge(const Expr& expansion, TextRange use) {
    charged_ += partsIn(expansion);
    if (charged_ > limits::expandedParts)
        throw SyntaxError("with its names written out, the query is past the limit of " +
                              counted(limits::expandedParts, "part"),
                          use);
}

Expr Scope::substituted(const Expr& expr, const Replacements& replacements, const Expr* subject) {
    using enum Expr::Kind;
    const auto replaced = expr.kind == Variable ? replacements.find(expr.label) : replacements.end();
    if (replaced != replacements.end() || (expr.kind == Subject && subject != nullptr)) {
        const Expr& argument = expr.kind == Variable ? replaced->second : *subject;
        if (!argument.operands.empty())
            charge(argument, argument.origin);
        return argument;
    }
    if (expr.kind == Types && (!expr.operands.empty() || subject != nullptr)) {
        Expr test = typeTestOf(expr.operands.empty() ? *subject
                                                     : substituted(expr.operands[0], replacements, subject),
                               expr.types);
        test.origin = expr.origin;
        return test;
    }

    Expr result = withoutOperands(expr);
    result.operands.resize(expr.operands.size());
    if (expr.kind == Comprehension || expr.kind == SetComprehension) {
        // Its variables get new names, where the arguments could otherwise be taken for them.
        const Frame frame(*this);
        Replacements inner = replacements;
        for (std::size_t place = 1; place < expr.operands.size(); ++place) {
            Expr& clause = result.operands[place] = substituted(expr.operands[place], inner, subject);
            if (clause.kind != For)
                continue;
            const std::string written = clause.label;
            clause.label = frame.bindVariable(written, elementSort(clause.operands[0].sort));
            inner[written] = findLocal(written)->value;
        }
        result.operands[0] = substituted(expr.operands[0], inner, subject);
    } else {
        for (std::size_t place = 0; place < expr.operands.size(); ++place)
            result.operands[place] = substituted(expr.operands[place], replacements, subject);
    }
    if (expr.kind == Field)
        checkedField(result.operands[0].sort, expr.field, expr.origin);
    settleHeight(result);
    return result;
}

Scope::Frame::Frame(Scope& scope, Kind kind)
    : scope_(scope),
      localCount_(scope.locals_.size()),
      variableCount_(scope.variables_.size()),
      firstVisible_(scope.firstVisible_) {
    if (kind == Kind::Function)
        scope.firstVisible_ = localCount_;
}

Scope::Frame::~Frame() {
    scope_.locals_.resize(localCount_);
    scope_.variables_.resize(variableCount_);
    scope_.firstVisible_ = firstVisible_;
}

void Scope::Frame::bind(std::string_view name, Expr value) const {
    checkRoomFor(scope_.locals_.size());
    scope_.locals_.push_back({std::string(name), std::move(value)});
}

void Scope::Frame::bindParameter(const std::string& name) const {
    scope_.variables_.push_back(name);
    bind(name, {.kind = Expr::Kind::Variable, .label = name});
}

std::string Scope::Frame::bindVariable(std::string_view name, Sort sort) const {
    std::string printed(name);
    while (printed == "x" || printed == "y" || findField(Sort::Node, printed) != nullptr ||
           firstFieldIn(Sort::Node, printed) != nullptr || findFunction(printed, false) != nullptr ||
           printed == "none" || printed == "not" || scope_.isTakenInPrint(printed))
        printed += '_';
    scope_.variables_.push_back(printed);
    bind(name, {.kind = Expr::Kind::Variable, .sort = sort, .label = printed});
    return printed;
}

} // namespace opscope
