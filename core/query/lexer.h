#pragma once

#include "core/query/syntax.h"

namespace opscope {

struct Token {
    enum class Kind : std::uint8_t {
        Word,
        /// An operator type with a domain or in backquotes.
        Type,
        /// `$a` and `@name`; the content is what follows the sign.
        Label,
        Reference,
        Number,
        String,
        Symbol,
        Comment,
        /// Only in Python, where it ends a statement.
        LineEnd,
        Invalid,
        End,
    };

    Kind kind = Kind::End;
    TextRange range;
    /// As it stands in the source.
    std::string_view text;
    /// A string without its escapes, a type without its domain, or what is wrong with an invalid token.
    std::string content;
    std::optional<std::string> domain;

    bool is(std::string_view wordOrSymbol) const {
        return (kind == Kind::Word || kind == Kind::Symbol) && text == wordOrSymbol;
    }
    /// 1 for an opening bracket, -1 for a closing one, and otherwise 0.
    int nestingChange() const {
        return is("(") || is("[") || is("{") ? 1 : (is(")") || is("]") || is("}") ? -1 : 0);
    }
};

/// Never fails, so that half-typed text can be coloured and completed. The last token is an End.
std::vector<Token> tokenize(std::string_view source);

/// Whether `text` is read as one Word.
bool isWord(std::string_view text);

} // namespace opscope
