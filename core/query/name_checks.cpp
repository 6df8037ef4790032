#include "core/query/name_checks.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace opscope {
namespace {

/// Finds named patterns that reach themselves without passing an operator, and so would never end.
class LoopFinder {
public:
    explicit LoopFinder(std::span<const Definition> definitions) {
        for (const Definition& definition : definitions) {
            if (!entries_.emplace(definition.name, Entry{&definition}).second)
                throw SyntaxError(fmt::format("@{} is defined already", printable(definition.name)),
                                  definition.origin);
        }
    }

    /// The levels down to the nearest operators. It is limited because the matcher's look-ahead recurses
    /// through them.
    int heightOf(const Pattern& pattern, int depth = 0) {
        if (depth > limits::queryNesting)
            throw SyntaxError(tooDeep(), pattern.origin);
        if (pattern.isPlainOperator())
            return 0;
        int height = pattern.kind == Pattern::Kind::Named ? heightOfNamed(pattern, depth) : 0;
        for (const Pattern& operand : pattern.operands)
            height = std::max(height, 1 + heightOf(operand, depth + 1));
        if (height > limits::queryNesting)
            throw SyntaxError(tooDeep(), pattern.origin);
        return height;
    }

private:
    struct Entry {
        const Definition* definition = nullptr;
        bool entered = false;
        std::optional<int> height;
    };

    static std::string tooDeep() {
        return fmt::format("with its named patterns, the query is nested more than {} deep",
                           limits::queryNesting);
    }

    int heightOfNamed(const Pattern& reference, int depth) {
        const std::string name = printable(reference.name);
        const auto found = entries_.find(reference.name);
        if (found == entries_.end())
            throw SyntaxError(fmt::format("@{0} is not defined; start the query with 'let @{0} = …'", name),
                              reference.origin);
        Entry& entry = found->second;
        if (entry.height)
            return *entry.height;
        if (std::exchange(entry.entered, true))
            throw SyntaxError(
                fmt::format("@{} may refer to itself only below an operator that must be there", name),
                reference.origin);
        return entry.height.emplace(1 + heightOf(entry.definition->pattern, depth + 1));
    }

    std::map<std::string_view, Entry> entries_;
};

void checkExpr(std::span<const std::string> labels, const Expr& expr) {
    if (expr.kind == Expr::Kind::Label)
        checkBound(labels, expr.label, expr.origin);
    for (const Expr& operand : expr.operands)
        checkExpr(labels, operand);
}

void checkTarget(std::span<const std::string> labels, const Target& target) {
    if (target.kind == Target::Kind::Label)
        checkBound(labels, target.label, target.origin);
    for (const Target::Setting& setting : target.settings)
        checkExpr(labels, setting.value);
    for (const Target& operand : target.operands)
        checkTarget(labels, operand);
}

} // namespace

void checkBound(std::span<const std::string> labels, const std::string& label, TextRange where) {
    if (std::ranges::find(labels, label) != labels.end())
        return;
    std::string message = fmt::format("the pattern has no label ${}", label);
    if (!labels.empty())
        message += fmt::format("; did you mean ${}?", nearestName(label, labels));
    throw SyntaxError(printable(message), where);
}

void checkDefinitions(const Query& query) {
    const auto* find = query.as<FindQuery>();
    const auto* repeat = query.as<RepeatQuery>();
    if (find == nullptr && repeat == nullptr)
        return;
    LoopFinder finder(find != nullptr ? find->definitions : repeat->definitions);
    forEachPattern(query, [&](const Pattern& pattern) { finder.heightOf(pattern); });
}

void checkNames(const Query& query) {
    checkDefinitions(query);
    const std::vector<std::string> labels = labelsOf(query);
    forEachExpr(query, [&](const Expr& expr) {
        if (expr.kind == Expr::Kind::Label)
            checkBound(labels, expr.label, expr.origin);
    });
    if (const auto* find = query.as<FindQuery>(); find != nullptr && find->replacement)
        checkTarget(labels, *find->replacement);
}

} // namespace opscope
