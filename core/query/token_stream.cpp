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
    {"if", "conditional expressions are not part of the language; use 'and' and 'or'"},
    {"for", "loops and comprehensions are not part of the language"},
});

bool isMiscasedKeyword(const Token& token) {
    return token.kind == Token::Kind::Word && !isKeyword(token.text) && isKeyword(asciiLower(token.text));
}

} // namespace

TokenStream::TokenStream(std::string_view source) {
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
    for (const Token* suspect :
         {&token, next_ > 0 && !isKeyword(token.text) ? &tokens_[next_ - 1] : &token}) {
        if (isMiscasedKeyword(*suspect))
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
