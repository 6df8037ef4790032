#include "core/query/lexer.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace opscope {
namespace {

using TokenKind = Token::Kind;

constexpr auto symbols = std::to_array<std::string_view>(
    {"...", "->", "?", "==", "!=", "<=", ">=", "=~", "//", "**", "&&", "||", "<", ">", "+", "-", "*",
     "/",   "%",  "|", "(",  ")",  "[",  "]",  "{",  "}",  ",",  ".",  ":",  "=", "!", "&", ";"});
// The last two are the byte order mark and the no-break space.
constexpr auto spaces =
    std::to_array<std::string_view>({" ", "\t", "\r", "\n", "\f", "\\\n", "\\\r", "\ufeff", "\u00a0"});
constexpr auto curlyQuotes = std::to_array<std::string_view>({"‘", "’", "“", "”"});

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

class Lexer {
public:
    explicit Lexer(std::string_view source) : source_(source) {}

    Token next() {
        while (const std::size_t size = matchAny(spaces))
            at_ += size;
        Token token;
        token.range.begin = at_;
        token.kind = read(token);
        token.range.end = at_;
        token.text = source_.substr(token.range.begin, at_ - token.range.begin);
        return token;
    }

private:
    char peek(std::size_t ahead = 0) const {
        return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
    }

    std::size_t matchAny(std::span<const std::string_view> choices) const {
        const auto found = std::ranges::find_if(
            choices, [&](auto choice) { return source_.substr(at_).starts_with(choice); });
        return found == choices.end() ? 0 : found->size();
    }

    bool atWordLetter() const {
        const char letter = peek();
        if (static_cast<unsigned char>(letter) >= 0x80)
            return matchAny(spaces) == 0 && matchAny(curlyQuotes) == 0;
        return letter == '_' || isDigit(letter) || (letter >= 'a' && letter <= 'z') ||
               (letter >= 'A' && letter <= 'Z');
    }

    std::string_view readWord() {
        const std::size_t begin = at_;
        while (atWordLetter())
            ++at_;
        return source_.substr(begin, at_ - begin);
    }

    static TokenKind invalid(Token& token, std::string message) {
        token.content = std::move(message);
        return TokenKind::Invalid;
    }

    TokenKind read(Token& token) {
        if (at_ == source_.size())
            return TokenKind::End;
        if (peek() == '#') {
            at_ = std::min(source_.find_first_of("\r\n", at_), source_.size());
            return TokenKind::Comment;
        }
        const bool raw = peek() == 'r' && (peek(1) == '\'' || peek(1) == '"');
        if (raw || peek() == '\'' || peek() == '"') {
            at_ += raw ? 1 : 0;
            return readQuoted(token.content, raw) ? TokenKind::String
                                                  : invalid(token, "this string has no closing quote");
        }
        if (isDigit(peek()) || (peek() == '.' && isDigit(peek(1))))
            return readNumber();
        if (peek() == '$' || peek() == '@') {
            const bool isLabel = source_[at_++] == '$';
            token.content = readWord();
            if (token.content.empty())
                return invalid(token, isLabel ? "a name must follow '$', as in $a"
                                              : "a name must follow '@', as in @sum");
            return isLabel ? TokenKind::Label : TokenKind::Reference;
        }
        if (peek() == '`' || atWordLetter())
            return readName(token);
        if (const std::size_t size = matchAny(symbols)) {
            at_ += size;
            return TokenKind::Symbol;
        }
        if (const std::size_t size = matchAny(curlyQuotes)) {
            at_ += size;
            return invalid(token, "this is a curly quote; strings take the straight ones, ' or \"");
        }
        return invalid(token, "'" + printable(source_.substr(at_++, 1)) + "' has no meaning here");
    }

    bool readQuoted(std::string& content, bool raw) {
        constexpr std::string_view escapes = "\\'\"ntr";
        constexpr std::string_view meanings = "\\'\"\n\t\r";
        const char quote = peek();
        const bool isTriple = quote != '`' && peek(1) == quote && peek(2) == quote;
        const std::string_view close = source_.substr(at_, isTriple ? 3 : 1);
        const auto isAtClose = [&] { return source_.substr(at_).starts_with(close); };
        at_ += close.size();
        while (at_ < source_.size() && !isAtClose() && (isTriple || peek() != '\n')) {
            const std::size_t escape = peek() == '\\' ? escapes.find(peek(1)) : std::string_view::npos;
            if (escape != std::string_view::npos) {
                content += raw ? source_.substr(at_, 2) : meanings.substr(escape, 1);
                at_ += 2;
            } else {
                at_ += quote == '`' && peek() == '\\' && peek(1) == '`' ? 1 : 0;
                content += source_[at_++];
            }
        }
        if (!isAtClose())
            return false;
        at_ += close.size();
        return true;
    }

    TokenKind readNumber() {
        while (atWordLetter() || peek() == '.') {
            const bool signedExponent =
                (peek() == 'e' || peek() == 'E') && (peek(1) == '-' || peek(1) == '+');
            at_ += signedExponent ? 2 : 1;
        }
        return TokenKind::Number;
    }

    bool readPart(std::string& part) {
        if (peek() == '`')
            return readQuoted(part, false);
        part = readWord();
        return !part.empty();
    }

    /// Moves to the "::" that ends a dotted domain, if the word just read begins one.
    void takeDottedDomain(Token& token) {
        if (at_ < plainUntil_)
            return;
        const std::size_t afterWord = at_;
        while (peek() == '.' || atWordLetter())
            ++at_;
        if (peek() == ':' && peek(1) == ':')
            token.content += source_.substr(afterWord, at_ - afterWord);
        else
            plainUntil_ = std::exchange(at_, afterWord);
    }

    TokenKind readName(Token& token) {
        const bool quoted = peek() == '`';
        if (!readPart(token.content))
            return invalid(token, "this type has no closing backquote");
        if (!quoted)
            takeDottedDomain(token);
        if (peek() != ':' || peek(1) != ':')
            return quoted ? TokenKind::Type : TokenKind::Word;
        at_ += 2;
        token.domain = std::exchange(token.content, {});
        return readPart(token.content) ? TokenKind::Type
                                       : invalid(token, "an operator type must follow '::'");
    }

    std::string_view source_;
    std::size_t at_ = 0;
    /// Up to here, dotted words are known not to be a domain.
    std::size_t plainUntil_ = 0;
};

} // namespace

std::vector<Token> tokenize(std::string_view source) {
    Lexer lexer(source);
    std::vector<Token> tokens{lexer.next()};
    while (tokens.back().kind != TokenKind::End)
        tokens.push_back(lexer.next());
    return tokens;
}

bool isWord(std::string_view text) {
    const Token token = Lexer(text).next();
    return token.kind == TokenKind::Word && token.text == text;
}

} // namespace opscope
