#pragma once

#include "core/query/lexer.h"
#include "core/query/scope.h"
#include "core/query/syntax_error.h"

namespace opscope {

/// The tokens of a text, less its comments, as the parsers read them.
class TokenStream {
public:
    explicit TokenStream(std::string_view source);

    /// From now on line ends count, and a word that nothing defines is an error.
    void readAsPython();
    bool isPython() const { return isPython_; }
    Scope& scope() { return scope_; }
    std::string_view source() const { return source_; }

    std::size_t position() const { return next_; }
    void seek(std::size_t position) { next_ = position; }
    /// Right after an opening bracket: the position of the `for` that makes it a comprehension.
    std::optional<std::size_t> comprehensionAhead() const;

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
    void findComprehensions();

    std::string_view source_;
    std::vector<Token> tokens_;
    /// From the position of an opening bracket to that of its first `for`.
    std::map<std::size_t, std::size_t> comprehensions_;
    Scope scope_;
    bool isPython_ = false;
    std::vector<std::string> comments_;
    std::size_t next_ = 0;
    int depth_ = 0;
};

} // namespace opscope
