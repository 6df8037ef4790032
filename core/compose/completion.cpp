#include "core/compose/completion.h"

#include "core/base/text.h"
#include "core/query/lexer.h"

#include <algorithm>

namespace opscope {
namespace {

using Suggestions = std::vector<Suggestion>;

bool isLambdaParameter(std::span<const Token> tokens, std::string_view word) {
    bool isInHead = false;
    return std::ranges::any_of(tokens, [&](const Token& token) {
        isInHead = token.is("lambda") || token.is("for") || (isInHead && !token.is(":") && !token.is("in"));
        return isInHead && token.is(word);
    });
}

/// Whether `tokens` end in the first word of a dotted field, as `x.cost` does.
bool endsInFieldGroup(std::span<const Token> tokens) {
    return !tokens.empty() && tokens.back().kind == Token::Kind::Word &&
           firstFieldIn(Sort::Any, tokens.back().text) != nullptr &&
           !isLambdaParameter(tokens, tokens.back().text);
}

/// The sort of the chain of fields and indices that `tokens` ends in.
Sort trailingSort(std::span<const Token> tokens) {
    std::size_t indices = 0;
    for (int depth = 0; !tokens.empty() && (depth > 0 || tokens.back().is("]"));
         tokens = tokens.first(tokens.size() - 1)) {
        depth += tokens.back().is("]") ? 1 : 0;
        if (tokens.back().is("[") && --depth == 0)
            ++indices;
    }
    if (!tokens.empty() && indices == 0 &&
        (tokens.back().kind == Token::Kind::Label || tokens.back().is("v")))
        return Sort::Value;
    if (tokens.empty() || tokens.back().kind != Token::Kind::Word)
        return Sort::Any;
    const bool afterDot = tokens.size() > 1 && tokens[tokens.size() - 2].is(".");
    std::string name(tokens.back().text);
    if (afterDot && endsInFieldGroup(tokens.first(tokens.size() - 2)))
        name.insert(0, std::string(tokens[tokens.size() - 3].text) + ".");
    const FieldInfo* field = findField(Sort::Any, name);
    // Any other word that stands alone before a dot is x, y or a lambda's parameter.
    Sort sort = field != nullptr ? field->sort : (afterDot ? Sort::Any : Sort::Node);
    for (; indices > 0; --indices)
        sort = elementSort(sort);
    return sort;
}

/// Those whose names begin with what is `written`, without that part.
void addFields(Suggestions& suggestions, Sort owner, std::string_view written = {}) {
    for (const FieldInfo& info : fieldTable()) {
        if (info.owner == owner && info.name.starts_with(written))
            suggestions.push_back({std::string(info.name.substr(written.size())), std::string(info.help)});
    }
}

void addFunctions(Suggestions& suggestions, bool methods) {
    for (const FunctionInfo& info : functionTable()) {
        if (info.isMethod == methods && info.function != Function::Get)
            suggestions.push_back(
                {std::string(info.name) + (info.function == Function::CarriesData ? "" : "("),
                 std::string(info.help)});
    }
}

bool mayBeVariable(std::span<const Token> tokens) {
    const Token& last = tokens.back();
    return last.kind == Token::Kind::Word && !last.is("x") && !last.is("y") &&
           findField(Sort::Any, last.text) == nullptr &&
           std::ranges::none_of(tokens, [](const Token& token) { return token.is("lambda"); });
}

/// What may follow a dot after `tokens`.
Suggestions members(std::span<const Token> tokens, const Vocabulary& vocabulary) {
    Suggestions suggestions;
    if (endsInFieldGroup(tokens)) {
        const bool isBare = tokens.size() < 2 || !tokens[tokens.size() - 2].is(".");
        addFields(suggestions, isBare ? Sort::Node : trailingSort(tokens.first(tokens.size() - 2)),
                  std::string(tokens.back().text) + ".");
        return suggestions;
    }
    const Sort owner = trailingSort(tokens);
    addFields(suggestions, owner);
    // The variable of a generator may be a node or a value, and may not have been named yet.
    if (owner == Sort::Node && mayBeVariable(tokens))
        addFields(suggestions, Sort::Value);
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

Suggestions types(const Vocabulary& vocabulary) {
    Suggestions suggestions;
    for (const Vocabulary::Type& type : vocabulary.types)
        suggestions.push_back({type.spelling, counted(type.nodeCount, "node")});
    return suggestions;
}

Suggestions operands(const Vocabulary& vocabulary) {
    Suggestions suggestions = types(vocabulary);
    addFields(suggestions, Sort::Node);
    addFunctions(suggestions, false);
    suggestions.insert(suggestions.end(),
                       {{"not", "the opposite"}, {"any", "every node"}, {"none", "no node"}});
    return suggestions;
}

Suggestions pieces(const Vocabulary& vocabulary) {
    Suggestions suggestions = types(vocabulary);
    suggestions.insert(suggestions.end(),
                       {{"op", "any operator"}, {"const", "a constant value"}, {"input", "a graph input"}});
    return suggestions;
}

/// The labels or the named patterns that the text mentions elsewhere.
Suggestions namesLike(char sign, std::string_view text, std::size_t exceptAt) {
    Suggestions suggestions;
    for (const Token& token : tokenize(text)) {
        if (token.text.size() > 1 && token.text.front() == sign && token.range.begin != exceptAt &&
            std::ranges::count(suggestions, token.text, &Suggestion::text) == 0)
            suggestions.push_back({std::string(token.text), sign == '$' ? "label" : "named pattern"});
    }
    return suggestions;
}

Suggestions beginnings() {
    return {{"from", "paths from here to there"},
            {"find", "an expression"},
            {"repeat", "a chain of like cells"},
            {"graph", "a small graph"},
            {"search", "what a node depends on, or feeds"},
            {"let", "a name for a value, a predicate, a query or a pattern"}};
}

bool isAmong(const Token& token, std::initializer_list<const char*> words) {
    return std::ranges::any_of(words, [&](const char* word) { return token.is(word); });
}

Suggestions clausesAfter(std::span<const Token> before) {
    const auto form = std::ranges::find_if(before, [](const Token& token) {
        return isAmong(token, {"from", "find", "repeat", "graph", "search"});
    });
    if (form == before.end())
        return beginnings();
    if (form->is("find"))
        return {{"where", "a condition on the match"},
                {"contained", "nothing inside is read outside"},
                {"greedy", "no match that is part of a longer one"},
                {"replace", "what to put in its place"}};
    if (form->is("repeat"))
        return {{"next", "the label at which the chain goes on"},
                {"first", "another pattern for the output end"},
                {"same", "labels that keep their value"},
                {"min", "the fewest cells"}};
    if (form->is("graph"))
        return {{"edges", "which node feeds which"}, {"exclusive", "no other producers or consumers"}};
    if (form->is("search"))
        return {{"from", "where the search begins"},
                {"stop", "report it, and go no further"},
                {"exclude", "neither report nor pass it"},
                {"hide", "pass it without reporting it"}};
    return {{"through", "which steps the walk may take"},
            {"to", "where a path ends"},
            {"up", "walk toward the inputs"},
            {"down", "walk toward the outputs"},
            {"greedy", "go on to the last end"},
            {"via", "a node that each path must pass"},
            {"length", "a bound on a path's nodes"}};
}

/// Whether `tokens` end within a pattern, and not within one of its guards.
bool isInPattern(std::span<const Token> tokens) {
    bool inPattern = false;
    int brackets = 0;
    for (const Token& token : tokens) {
        brackets += token.is("[") ? 1 : (token.is("]") ? -1 : 0);
        if (brackets == 0 &&
            (token.kind == Token::Kind::Reference || isAmong(token, {"find", "repeat", "first", "replace"})))
            inPattern = true;
        else if (brackets == 0 && isAmong(token, {"let", "where"}))
            inPattern = false;
    }
    return inPattern && brackets == 0;
}

Suggestions continuations(std::span<const Token> before) {
    Suggestions suggestions = clausesAfter(before);
    if (suggestions.front().text != "from" || suggestions.back().text != "let")
        suggestions.push_back({"without constants", "a Constant is a parameter and no node, as in PPQ"});
    std::erase_if(suggestions, [&](const Suggestion& clause) {
        return clause.text != "length" && clause.text != "let" &&
               std::ranges::any_of(before, [&](const Token& token) { return token.is(clause.text); });
    });
    if (!isInPattern(before))
        suggestions.insert(suggestions.end(), {{"and", "both"}, {"or", "either"}, {"in", "one of a list"}});
    return suggestions;
}

bool endsOperand(std::span<const Token> tokens) {
    const Token& last = tokens.back();
    if (last.kind == Token::Kind::Symbol)
        return isAmong(last, {")", "]", "}"});
    if (last.kind != Token::Kind::Word || (tokens.size() > 1 && tokens[tokens.size() - 2].is(".")))
        return true;
    return !isAmong(last, {"from", "through", "to", "via", "and", "or", "not", "in", "is", "find", "repeat",
                           "first", "where", "replace", "stop", "exclude", "hide", "if", "else"});
}

/// The tokens of the query that `tokens` end in, without the queries that a `let` has finished with.
std::vector<Token> ownTokens(std::span<const Token> tokens) {
    std::vector<Token> own;
    std::vector<std::size_t> open;
    std::size_t begin = 0;
    const auto beginsQuery = [&](std::size_t bracket) {
        return bracket + 1 < own.size() && own[bracket].is("(") &&
               isAmong(own[bracket + 1], {"let", "from", "find", "repeat", "graph", "search"});
    };
    for (const Token& token : tokens) {
        if (token.nestingChange() > 0) {
            open.push_back(own.size());
        } else if (token.nestingChange() < 0 && !open.empty()) {
            if (beginsQuery(open.back()))
                own.resize(open.back() + 1);
            open.pop_back();
        }
        own.push_back(token);
    }
    for (const std::size_t bracket : open)
        begin = beginsQuery(bracket) ? bracket + 1 : begin;
    return {own.begin() + static_cast<std::ptrdiff_t>(begin), own.end()};
}

Suggestions givenNames(std::span<const Token> tokens) {
    Suggestions suggestions;
    for (std::size_t place = 2; place < tokens.size(); ++place) {
        if (tokens[place - 2].is("let") && tokens[place - 1].kind == Token::Kind::Word &&
            tokens[place].is("="))
            suggestions.push_back({std::string(tokens[place - 1].text), "given by 'let'"});
    }
    return suggestions;
}

Suggestions wordsAfter(std::span<const Token> all, const Vocabulary& vocabulary,
                       const Suggestions& otherNames) {
    const std::vector<Token> own = ownTokens(all);
    const std::span<const Token> tokens = own;
    if (tokens.empty())
        return beginnings();
    if (isAmong(tokens.back(), {"let", "for", "lambda"}))
        return {};
    if (tokens.back().is("without"))
        return {{"constants", "a Constant is a parameter and no node, as in PPQ"}};
    const Token& last = tokens.back();
    if (last.is("."))
        return members(tokens.first(tokens.size() - 1), vocabulary);
    if (last.is("search"))
        return {{"linked", "what it reads"},
                {"used", "also its bodies and functions"},
                {"scoped", "also the rest of its graph"},
                {"users", "what reads it"}};
    // Here the user names a node of the graph, so there is nothing to suggest.
    if (std::ranges::any_of(tokens, [](const Token& token) { return token.is("graph"); }) &&
        isAmong(last, {"graph", "edges", "->", ","}))
        return {};
    if (endsOperand(tokens))
        return continuations(tokens);
    Suggestions suggestions = givenNames(all);
    for (const Suggestion& name : otherNames) {
        if (std::ranges::count(suggestions, name.text, &Suggestion::text) == 0)
            suggestions.push_back(name);
    }
    std::ranges::move(isInPattern(tokens) ? pieces(vocabulary) : operands(vocabulary),
                      std::back_inserter(suggestions));
    return suggestions;
}

} // namespace

Completion complete(std::string_view text, std::size_t cursor, const Vocabulary& vocabulary,
                    const std::vector<Suggestion>& otherNames) {
    std::vector<Token> tokens = tokenize(text.substr(0, cursor));
    tokens.pop_back();
    Completion completion{{cursor, cursor}, {}};
    std::string_view prefix;
    bool isName = false;
    if (!tokens.empty() && tokens.back().range.end == cursor && tokens.back().kind != Token::Kind::Symbol) {
        prefix = tokens.back().text;
        isName = prefix.starts_with('$') || prefix.starts_with('@');
        if (tokens.back().kind != Token::Kind::Word && !isName)
            return completion;
        completion.replaced = tokens.back().range;
        tokens.pop_back();
    }
    std::erase_if(tokens, [](const Token& token) { return token.kind == Token::Kind::Comment; });

    completion.suggestions = isName ? namesLike(prefix.front(), text, completion.replaced.begin)
                                    : wordsAfter(tokens, vocabulary, otherNames);
    std::erase_if(completion.suggestions, [&](const Suggestion& suggestion) {
        return !equalIgnoringCase(prefix, std::string_view(suggestion.text).substr(0, prefix.size()));
    });
    return completion;
}

} // namespace opscope
