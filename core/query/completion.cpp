#include "core/query/completion.h"

#include "core/base/text.h"
#include "core/query/lexer.h"

#include <algorithm>

namespace opscope {
namespace {

using Suggestions = std::vector<Suggestion>;

/// The sort of the chain of fields and indices that `tokens` ends in.
Sort trailingSort(std::span<const Token> tokens) {
    std::size_t indices = 0;
    for (int depth = 0; !tokens.empty() && (depth > 0 || tokens.back().is("]"));
         tokens = tokens.first(tokens.size() - 1)) {
        depth += tokens.back().is("]") ? 1 : 0;
        if (tokens.back().is("[") && --depth == 0)
            ++indices;
    }
    if (tokens.empty() || tokens.back().kind != Token::Kind::Word)
        return Sort::Any;
    const FieldInfo* field = findField(Sort::Any, tokens.back().text);
    const bool afterDot = tokens.size() > 1 && tokens[tokens.size() - 2].is(".");
    // Any other word that stands alone before a dot is x, y or a lambda's parameter.
    Sort sort = field != nullptr ? field->sort : (afterDot ? Sort::Any : Sort::Node);
    for (; indices > 0; --indices)
        sort = elementSort(sort);
    return sort;
}

void addFields(Suggestions& suggestions, Sort owner) {
    for (const FieldInfo& info : fieldTable()) {
        if (info.owner == owner)
            suggestions.push_back({std::string(info.name), std::string(info.help)});
    }
}

void addFunctions(Suggestions& suggestions, bool methods) {
    for (const FunctionInfo& info : functionTable()) {
        if (info.isMethod == methods && info.function != Function::Get)
            suggestions.push_back({std::string(info.name) + "(", std::string(info.help)});
    }
}

Suggestions members(Sort owner, const Vocabulary& vocabulary) {
    Suggestions suggestions;
    addFields(suggestions, owner);
    if (owner == Sort::String)
        addFunctions(suggestions, true);
    if (owner == Sort::Attributes) {
        for (const std::string& name : vocabulary.attributes) {
            if (isWord(name))
                suggestions.push_back({name, "attribute"});
        }
    }
    return suggestions;
}

Suggestions operands(const Vocabulary& vocabulary) {
    Suggestions suggestions;
    for (const Vocabulary::Type& type : vocabulary.types)
        suggestions.push_back({type.spelling, counted(type.nodeCount, "node")});
    addFields(suggestions, Sort::Node);
    addFunctions(suggestions, false);
    suggestions.insert(suggestions.end(),
                       {{"not", "the opposite"}, {"any", "every node"}, {"none", "no node"}});
    return suggestions;
}

Suggestions continuations(std::span<const Token> before) {
    Suggestions suggestions{{"through", "which steps the walk may take"},
                            {"to", "where a path ends"},
                            {"up", "walk toward the inputs"},
                            {"down", "walk toward the outputs"},
                            {"greedy", "go on to the last end"},
                            {"via", "a node that each path must pass"}};
    std::erase_if(suggestions, [&](const Suggestion& clause) {
        return std::ranges::any_of(before, [&](const Token& token) { return token.is(clause.text); });
    });
    suggestions.insert(suggestions.end(), {{"length", "a bound on a path's nodes"},
                                           {"and", "both"},
                                           {"or", "either"},
                                           {"in", "one of a list"}});
    return suggestions;
}

bool endsOperand(std::span<const Token> tokens) {
    const Token& last = tokens.back();
    if (last.kind == Token::Kind::Symbol)
        return last.is(")") || last.is("]") || last.is("}");
    if (last.kind != Token::Kind::Word || (tokens.size() > 1 && tokens[tokens.size() - 2].is(".")))
        return true;
    const auto leaders = {"from", "through", "to", "via", "and", "or", "not", "in", "is"};
    return std::ranges::none_of(leaders, [&](const char* word) { return last.is(word); });
}

} // namespace

Completion complete(std::string_view text, std::size_t cursor, const Vocabulary& vocabulary) {
    std::vector<Token> tokens = tokenize(text.substr(0, cursor));
    tokens.pop_back();
    Completion completion{{cursor, cursor}, {}};
    std::string_view prefix;
    if (!tokens.empty() && tokens.back().range.end == cursor && tokens.back().kind != Token::Kind::Symbol) {
        if (tokens.back().kind != Token::Kind::Word)
            return completion;
        prefix = tokens.back().text;
        completion.replaced = tokens.back().range;
        tokens.pop_back();
    }
    std::erase_if(tokens, [](const Token& token) { return token.kind == Token::Kind::Comment; });

    if (tokens.empty())
        completion.suggestions = {{"from", "where a path starts"}};
    else if (tokens.back().is("."))
        completion.suggestions =
            members(trailingSort(std::span(tokens).first(tokens.size() - 1)), vocabulary);
    else
        completion.suggestions = endsOperand(tokens) ? continuations(tokens) : operands(vocabulary);
    std::erase_if(completion.suggestions, [&](const Suggestion& suggestion) {
        return !equalIgnoringCase(prefix, std::string_view(suggestion.text).substr(0, prefix.size()));
    });
    return completion;
}

} // namespace opscope
