#include "core/query/python_lines.h"

#include "core/query/expressions.h"
#include "core/query/predicate_parser.h"

#include <algorithm>
#include <limits>

namespace opscope {
namespace {

std::size_t columnOf(std::string_view source, std::size_t offset) {
    constexpr std::size_t tabWidth = 8;
    const std::size_t lineBegin = source.substr(0, offset).find_last_of("\r\n") + 1;
    std::size_t column = 0;
    for (const char letter : source.substr(lineBegin, offset - lineBegin)) {
        // A no-break space takes two bytes.
        if (static_cast<unsigned char>(letter) != 0xc2)
            column += letter == '\t' ? tabWidth - column % tabWidth : 1;
    }
    return column;
}

bool beginsHead(const Token& token) {
    return std::ranges::any_of(std::array{"def", "if", "elif", "else", "for"},
                               [&](const char* word) { return token.is(word); });
}

/// Up to the first of `stops` outside brackets, or the line's end.
void skipUntil(TokenStream& tokens, std::initializer_list<std::string_view> stops) {
    for (int depth = 0; tokens.peek().kind != Token::Kind::LineEnd && tokens.peek().kind != Token::Kind::End;
         depth += tokens.take().nestingChange()) {
        if (depth == 0 && std::ranges::any_of(stops, [&](auto stop) { return tokens.peek().is(stop); }))
            return;
    }
}

/// A block is as deep as its first line, so that a head may have lost its indent in copying.
void findBlockEnds(TokenStream& tokens, std::vector<PythonLine>& lines) {
    std::vector<std::size_t> open;
    for (std::size_t place = 0; place < lines.size(); ++place) {
        for (; !open.empty() && lines[place].indent < lines[open.back() + 1].indent; open.pop_back())
            lines[open.back()].blockEnd = place;
        lines[place].blockEnd = place + 1;
        tokens.seek(lines[place].end);
        if (tokens.peek().is(":") && place + 1 < lines.size() &&
            lines[place + 1].indent > lines[place].indent)
            open.push_back(place);
    }
    for (const std::size_t head : open)
        lines[head].blockEnd = lines.size();
}

/// Follows the `if`s and `return`s of a `def`, and gives one expression for them.
class BodyReader {
public:
    BodyReader(TokenStream& tokens, std::span<const PythonLine> lines) : tokens_(tokens), lines_(lines) {}

    Expr valueFrom(std::size_t place) {
        const Scope::Frame frame(tokens_.scope());
        while (place < lines_.size()) {
            const PythonLine& line = lines_[place];
            tokens_.seek(line.begin);
            tokens_.scope().charge({}, tokens_.peek().range);
            if (tokens_.accept("if"))
                return choiceAt(place);
            if (tokens_.accept("return"))
                return tokens_.position() == line.end ? Expr() : valueOn(line);
            // Coming out of a branch, the further ones are passed over.
            if (tokens_.peek().is("elif") || tokens_.peek().is("else") || isIdle(tokens_, line)) {
                place = line.blockEnd;
                continue;
            }
            const std::string name = readAssignedName(tokens_, line);
            if (name.empty() || name.find('.') != std::string::npos) {
                tokens_.seek(line.begin);
                throw SyntaxError("a 'def' may hold only 'if', 'return' and assignments to its own variables",
                                  tokens_.peek().range);
            }
            frame.bind(name, valueOn(line));
            ++place;
        }
        return {};
    }

private:
    Expr valueOn(const PythonLine& line) {
        Expr value = readExpression(tokens_, Arity::Node);
        expectEndOf(tokens_, line);
        return value;
    }

    /// The `if` or `elif` has been taken.
    Expr choiceAt(std::size_t head) {
        const TokenStream::Nesting nesting(tokens_);
        nesting.descend();
        Expr condition = asPythonCondition(valueOn(lines_[head]));
        if (!tokens_.peek().is(":") || lines_[head].blockEnd == head + 1)
            tokens_.unexpected("':' and an indented block");
        Expr taken = valueFrom(head + 1);
        Expr otherwise = valueAfter(head);
        Expr choice{.kind = Expr::Kind::Conditional,
                    .sort = taken.sort == otherwise.sort ? taken.sort : Sort::Any,
                    .origin = condition.origin};
        choice.operands = listOf(std::move(condition), std::move(taken), std::move(otherwise));
        settleHeight(choice);
        tokens_.checkDepth(choice.height);
        return choice;
    }

    Expr valueAfter(std::size_t head) {
        const std::size_t next = lines_[head].blockEnd;
        if (next >= lines_.size() || lines_[next].indent != lines_[head].indent)
            return valueFrom(next);
        tokens_.seek(lines_[next].begin);
        if (tokens_.accept("elif"))
            return choiceAt(next);
        return valueFrom(tokens_.accept("else") ? next + 1 : next);
    }

    TokenStream& tokens_;
    std::span<const PythonLine> lines_;
};

/// As in Python, the names in the body are looked up when it is used.
void defineLate(TokenStream& tokens, const std::string& name, const std::vector<std::string>& parameters,
                const std::function<Expr()>& readBody) {
    const auto expand = [&tokens, parameters, readBody](std::vector<Expr> arguments) {
        const TokenStream::Nesting nesting(tokens);
        nesting.descend();
        const Scope::Frame frame(tokens.scope(), Scope::Frame::Kind::Function);
        for (std::size_t place = 0; place < parameters.size(); ++place)
            frame.bind(parameters[place], std::move(arguments[place]));
        const std::size_t use = tokens.position();
        Expr value = readBody();
        tokens.seek(use);
        return value;
    };
    tokens.scope().define(name, {parameters.size(), expand, {}});
}

} // namespace

std::vector<PythonLine> pythonLinesOf(TokenStream& tokens) {
    std::vector<PythonLine> lines;
    std::optional<std::size_t> indent;
    for (tokens.seek(0); tokens.peek().kind != Token::Kind::End;) {
        if (tokens.peek().kind == Token::Kind::LineEnd) {
            tokens.take();
            indent.reset();
            continue;
        }
        if (!indent)
            indent = columnOf(tokens.source(), tokens.peek().range.begin);
        const std::size_t begin = tokens.position();
        const bool isHead = beginsHead(tokens.peek());
        skipUntil(tokens, {isHead ? ":" : ";"});
        lines.push_back({begin, tokens.position(), *indent});
        // What follows a colon on its line is deeper than any line of its own.
        if (tokens.accept(":"))
            indent = std::numeric_limits<std::size_t>::max();
        tokens.accept(";");
    }
    findBlockEnds(tokens, lines);
    return lines;
}

std::string readDottedName(TokenStream& tokens) {
    if (tokens.peek().kind != Token::Kind::Word)
        return {};
    std::string name(tokens.take().text);
    while (tokens.peek().is(".") && tokens.peek(1).kind == Token::Kind::Word) {
        tokens.take();
        name.append(".").append(tokens.take().text);
    }
    return name;
}

std::string readAssignedName(TokenStream& tokens, const PythonLine& line) {
    const std::size_t start = tokens.position();
    std::string name = readDottedName(tokens);
    if (tokens.position() < line.end && tokens.accept(":"))
        skipUntil(tokens, {"=", ";"});
    if (!name.empty() && tokens.accept("="))
        return name;
    tokens.seek(start);
    return {};
}

void expectEndOf(TokenStream& tokens, const PythonLine& line) {
    if (tokens.position() != line.end)
        tokens.unexpected("the end of the statement");
}

bool isIdle(TokenStream& tokens, const PythonLine& line) {
    tokens.seek(line.begin);
    return line.end == line.begin ||
           (line.end == line.begin + 1 &&
            (tokens.peek().is("pass") || tokens.peek().kind == Token::Kind::String));
}

void defineFunction(TokenStream& tokens, std::span<const PythonLine> lines, std::size_t head) {
    tokens.seek(lines[head].begin);
    tokens.expect("def");
    if (tokens.peek().kind != Token::Kind::Word)
        tokens.unexpected("the function's name");
    const std::string name(tokens.take().text);
    std::vector<std::string> parameters;
    for (tokens.expect("("); !tokens.accept(")");) {
        if (tokens.peek().kind != Token::Kind::Word)
            tokens.unexpected("a parameter's name");
        parameters.emplace_back(tokens.take().text);
        if (tokens.accept(":"))
            skipUntil(tokens, {",", ")", "="});
        if (tokens.peek().is("="))
            throw SyntaxError("a parameter cannot have a default here", tokens.peek().range);
        if (!tokens.peek().is(")"))
            tokens.expect(",");
    }
    tokens.seek(lines[head].end);
    if (!tokens.peek().is(":") || lines[head].blockEnd == head + 1)
        tokens.unexpected("':' and an indented block");

    const auto readBody = [&tokens, body = lines.first(lines[head].blockEnd), head] {
        return BodyReader(tokens, body).valueFrom(head + 1);
    };
    if (!parameters.empty() && parameters.front() == "self")
        parameters.erase(parameters.begin());
    else
        defineLate(tokens, name, parameters, readBody);
    defineLate(tokens, "self." + name, parameters, readBody);
}

void defineLambda(TokenStream& tokens, const std::string& name, const PythonLine& line) {
    tokens.expect("lambda");
    const std::vector<std::string> parameters = readParameters(tokens);
    defineLate(tokens, name, parameters, [&tokens, line, body = tokens.position()] {
        tokens.seek(body);
        Expr value = readExpression(tokens, Arity::Node);
        expectEndOf(tokens, line);
        return value;
    });
}

} // namespace opscope
