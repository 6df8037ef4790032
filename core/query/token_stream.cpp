#include "core/query/token_stream.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace opscope {
namespace {

constexpr auto advice = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"=", "to compare, write '=='"},
    {"&&", "write 'and'"},
    {"&", "write 'and'"},
    {"||", "write 'or'"},
    {"!", "write 'not'"},
    {"for", "a generator stands alone in brackets, as in any(v.is_parameter for v in inputs)"},
    {"greedy", "it goes at the end of a walk or a 'find', as in 'from Conv to Add greedy'"},
    {"without", "'without constants' goes at the end of the query"},
    {"let", "each 'let' goes before the query"},
});

bool isMiscasedKeyword(const Token& token) {
    return token.kind == Token::Kind::Word && !isKeyword(token.text) && isKeyword(asciiLower(token.text));
}

} // namespace

TokenStream::TokenStream(std::string_view source) : source_(source) {
    if (source.size() > limits::queryBytes)
        throw SyntaxError("the query is longer than the limit of " + counted(limits::queryBytes, "byte"), {});
    for (Token& token : tokenize(source)) {
        if (token.kind == Token::Kind::Comment)
            comments_.emplace_back(trimmed(token.text));
        else
            tokens_.push_back(std::move(token));
    }
    // An error about an early end should point behind the last word, and not behind trailing comments.
    const std::size_t end = tokens_.size() > 1 ? tokens_[tokens_.size() - 2].range.end : 0;
    tokens_.back().range = {end, end};
    findComprehensions();
}

void TokenStream::readAsPython() {
    std::vector<Token> tokens;
    int depth = 0;
    for (Token& token : tokens_) {
        const std::size_t last = tokens.empty() ? token.range.begin : tokens.back().range.end;
        const std::string_view gap = source_.substr(last, token.range.begin - last);
        const std::size_t lineBreak = gap.find_first_of("\r\n");
        const bool breaks = lineBreak != std::string_view::npos && trimmed(gap.substr(0, lineBreak)) != "\\";
        if (depth == 0 && !tokens.empty() && (breaks || token.kind == Token::Kind::End))
            tokens.push_back({.kind = Token::Kind::LineEnd, .range = {last, last}});
        depth += token.nestingChange();
        tokens.push_back(std::move(token));
    }
    tokens_ = std::move(tokens);
    isPython_ = true;
    comments_.clear();
    findComprehensions();
}

void TokenStream::findComprehensions() {
    comprehensions_.clear();
    std::vector<std::size_t> open;
    for (std::size_t place = 0; place < tokens_.size(); ++place) {
        const Token& token = tokens_[place];
        if (token.nestingChange() > 0)
            open.push_back(place);
        else if (token.nestingChange() < 0 && !open.empty())
            open.pop_back();
        // A bare `for` is also an operator type like any other.
        else if (token.is("for") && !open.empty() && place > open.back() + 1 && !tokens_[place - 1].is(".") &&
                 tokens_[place + 1].kind == Token::Kind::Word &&
                 (tokens_[place + 2].is("in") || tokens_[place + 2].is(",")))
            comprehensions_.emplace(open.back(), place);
    }
}

std::optional<std::size_t> TokenStream::comprehensionAhead() const {
    const auto found = comprehensions_.find(next_ - 1);
    return found == comprehensions_.end() ? std::nullopt : std::optional(found->second);
}

void TokenStream::Nesting::descend() const {
    tokens_.checkDepth(++tokens_.depth_);
}

void TokenStream::checkDepth(int depth) const {
    if (depth > limits::queryNesting)
        throw SyntaxError(fmt::format("the query is nested more than {} deep", limits::queryNesting),
                          peek().range);
}

const Token& TokenStream::peek(std::size_t ahead) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& TokenStream::take() {
    const Token& token = peek();
    next_ = std::min(next_ + 1, tokens_.size() - 1);
    return token;
}

bool TokenStream::accept(std::string_view wordOrSymbol) {
    if (!peek().is(wordOrSymbol))
        return false;
    take();
    return true;
}

void TokenStream::expect(std::string_view wordOrSymbol) {
    if (!accept(wordOrSymbol))
        unexpected(fmt::format("'{}'", wordOrSymbol));
}

void TokenStream::unexpected(std::string_view wanted) const {
    const Token& token = peek();
    if (token.kind == Token::Kind::Invalid)
        throw SyntaxError(token.content, token.range);
    if (token.kind == Token::Kind::End)
        throw SyntaxError(fmt::format("expected {}, but the query ends here", wanted), token.range);
    if (token.kind == Token::Kind::LineEnd)
        throw SyntaxError(fmt::format("expected {}, but the line ends here", wanted), token.range);
    for (const Token* suspect :
         {&token, next_ > 0 && !isKeyword(token.text) ? &tokens_[next_ - 1] : &token}) {
        if (!isPython_ && isMiscasedKeyword(*suspect))
            throw SyntaxError(fmt::format("keywords are lower case: write '{}'", asciiLower(suspect->text)),
                              suspect->range);
    }
    constexpr std::size_t longestQuoted = 40;
    std::string message =
        fmt::format("expected {}, found '{}'", wanted, printable(token.text.substr(0, longestQuoted)));
    const auto* known =
        std::ranges::find_if(advice, [&](const auto& entry) { return token.is(entry.first); });
    if (known != advice.end())
        message += fmt::format("; {}", known->second);
    throw SyntaxError(message, token.range);
}

} // namespace opscope
