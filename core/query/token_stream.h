#pragma once

#include "core/query/lexer.h"

#include <stdexcept>

namespace opscope {

/// Unwinds the parsers. It never leaves parseQuery or parsePredicate.
struct SyntaxError : std::runtime_error {
    SyntaxError(const std::string& message, TextRange where) : std::runtime_error(message), range(where) {}
    TextRange range;
};

/// The tokens of a text, less its comments, as the parsers read them.
class TokenStream {
public:
    explicit TokenStream(std::string_view source);

    const Token& peek(std::size_t ahead = 0) const;
    const Token& take();
    /// Throws past the limit on nesting.
    void checkDepth(int depth) const;
    bool accept(std::string_view wordOrSymbol);
    void expect(std::string_view wordOrSymbol);
    /// Where the last token taken ends.
    std::size_t takenEnd() const { return next_ == 0 ? 0 : tokens_[next_ - 1].range.end; }
    const std::vector<std::string>& comments() const { return comments_; }

    /// Counts levels of the tree until it ends, since everything that walks the tree recurses.
    class Nesting {
    public:
        explicit Nesting(TokenStream& tokens) : tokens_(tokens), before_(tokens.depth_) {}
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { tokens_.depth_ = before_; }

        void descend() const;

    private:
        TokenStream& tokens_;
        int before_;
    };

    /// Complains of the next token, with advice where the mistake is a common one.
    [[noreturn]] void unexpected(std::string_view wanted) const;

private:
    std::vector<Token> tokens_;
    std::vector<std::string> comments_;
    std::size_t next_ = 0;
    int depth_ = 0;
};

} // namespace opscope
