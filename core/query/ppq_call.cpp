#include "core/query/ppq_call.h"

#include "core/base/text.h"
#include "core/query/expressions.h"
#include "core/query/predicate_parser.h"
#include "core/query/python_lines.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace opscope {
namespace {

bool isSearchCall(const TokenStream& tokens, std::size_t ahead) {
    const Token& name = tokens.peek(ahead);
    return (name.is("opset_matching") || name.is("path_matching") || name.is("pattern_matching")) &&
           tokens.peek(ahead + 1).is("(");
}

/// a, b, … and past the alphabet's first letters n20, n21, …
std::string vertexName(std::size_t place) {
    constexpr std::size_t letters = 20;
    return place < letters ? std::string(1, static_cast<char>('a' + place)) : fmt::format("n{}", place);
}

class CallReader {
public:
    explicit CallReader(TokenStream& tokens) : tokens_(tokens), lines_(pythonLinesOf(tokens)) {}

    PpqCall read() {
        for (std::size_t place = 0; place < lines_.size();)
            place = readStatement(place);
        if (!last_)
            throw SyntaxError("the call must be a statement of its own", {});
        if (afterLastCall_)
            throw SyntaxError("nothing may follow the call", *afterLastCall_);
        std::ranges::copy_if(answers_, std::back_inserter(last_->query.lets),
                             [&](const Let& answer) { return usedAnswers_.contains(answer.name); });
        return std::move(*last_);
    }

private:
    /// Calls its reader with each argument's name, at the start of the argument's value.
    using ArgumentReader = std::function<void(std::string_view parameter)>;

    bool hasCall(std::size_t firstLine, std::size_t endLine) {
        tokens_.seek(lines_[firstLine].begin);
        for (std::size_t ahead = 0; lines_[firstLine].begin + ahead < lines_[endLine - 1].end; ++ahead) {
            if (isSearchCall(tokens_, ahead))
                return true;
        }
        return false;
    }

    /// Gives the line of the next statement.
    std::size_t readStatement(std::size_t place) {
        const PythonLine& line = lines_[place];
        const bool holdsCall = hasCall(place, line.blockEnd);
        const Token& first = tokens_.peek();
        // The function that the call stands in is only its setting.
        if (isIdle(tokens_, line) || first.is("import") || first.is("from") ||
            first.text == "@staticmethod" || (first.is("def") && holdsCall))
            return place + 1;
        if (last_ && !afterLastCall_)
            afterLastCall_ = first.range;
        if (first.is("def"))
            defineFunction(tokens_, lines_, place);
        else if (hasCall(place, place + 1))
            readCallStatement(line);
        else
            readAssignment(line);
        return line.blockEnd;
    }

    void readAssignment(const PythonLine& line) {
        const std::string name = readAssignedName(tokens_, line);
        if (name.empty())
            throw SyntaxError("only assignments and 'def's may stand before the call", tokens_.peek().range);
        const std::size_t value = tokens_.position();
        const std::string callee = readDottedName(tokens_);
        if (callee.ends_with("SearchableGraph"))
            return;
        Scope& scope = tokens_.scope();
        if (const Scope::Meaning* same = scope.find(callee);
            same != nullptr && tokens_.position() == line.end) {
            scope.define(name, *same);
            return;
        }
        tokens_.seek(value);
        if (tokens_.peek().is("lambda")) {
            defineLambda(tokens_, name, line);
            return;
        }
        const bool mayListPatterns = tokens_.peek().is("[") || tokens_.peek().is("(");
        if (mayListPatterns)
            lists_[name] = value;
        else
            lists_.erase(name);
        try {
            Expr literal = readExpression(tokens_, Arity::Node);
            if (tokens_.peek().is(",")) {
                literal = {
                    .kind = Expr::Kind::List, .sort = Sort::List, .operands = listOf(std::move(literal))};
                while (tokens_.accept(",") && tokens_.position() < line.end)
                    literal.operands.push_back(readExpression(tokens_, Arity::Node));
                settleHeight(literal);
            }
            expectEndOf(tokens_, line);
            scope.define(name, {0, [literal](const std::vector<Expr>&) { return literal; }, {}});
        } catch (const SyntaxError& error) {
            // A list of lambdas is no value, but can be the call's `patterns`.
            if (!mayListPatterns)
                throw;
            defineAsError(name, error);
        }
    }

    void defineAsError(const std::string& name, const SyntaxError& error) {
        tokens_.scope().define(name, {0, [error](const std::vector<Expr>&) -> Expr { throw error; }, {}});
    }

    void readCallStatement(const PythonLine& line) {
        const std::string target = readAssignedName(tokens_, line);
        if (target.empty() && !tokens_.accept("return") && tokens_.accept("for")) {
            while (!isSearchCall(tokens_, 0) && !tokens_.accept("in"))
                tokens_.take();
        }
        skipReceiver();
        const Token& callee = tokens_.take();
        assumed_.clear();
        Query query =
            callee.is("pattern_matching") ? Query{readGraphCall(callee)} : Query{readWalkCall(callee)};
        expectEndOf(tokens_, line);
        query.setWithoutConstants(true);
        assumed_.emplace_back("a Constant is a parameter and no node");
        if (callee.is("opset_matching") && !target.empty())
            defineAnswer(target, query, callee.range);
        else if (!target.empty())
            defineAsError(target,
                          {"only what 'opset_matching' finds can be used in a later call", callee.range});
        last_ = {std::move(query), fmt::format("As in PPQ, {}.", fmt::join(assumed_, ", and "))};
        afterLastCall_.reset();
    }

    /// `engine.`, `self._engine.` or `SearchableGraph(graph).`
    void skipReceiver() {
        while (!isSearchCall(tokens_, 0)) {
            if (tokens_.peek().kind != Token::Kind::Word)
                tokens_.unexpected("the search engine and its call");
            const TextRange name = tokens_.take().range;
            for (int depth = 0; depth > 0 || tokens_.peek().is("(");
                 depth += tokens_.take().nestingChange()) {
                if (isSearchCall(tokens_, 0) || tokens_.peek().kind == Token::Kind::End)
                    throw SyntaxError("the call must be a statement of its own", name);
            }
            tokens_.expect(".");
        }
    }

    void defineAnswer(const std::string& target, const Query& query, TextRange where) {
        std::string name = target.substr(target.rfind('.') + 1);
        while (!mayNameLet(name) || findField(Sort::Node, name) != nullptr ||
               firstFieldIn(Sort::Node, name) != nullptr || findFunction(name, false) != nullptr ||
               std::ranges::count(answers_, name, &Let::name) > 0)
            name += '_';
        Expr answer = answerOf(query, where);
        tokens_.checkDepth(answer.height);
        answers_.push_back({name, {}, answer});
        const auto use = [this, name, answer](const std::vector<Expr>&) {
            usedAnswers_.insert(name);
            return answer;
        };
        tokens_.scope().define(target, {0, use, name});
    }

    void readArguments(const Token& callee, const std::vector<std::string>& parameters,
                       std::size_t neededCount, const ArgumentReader& readValue) {
        std::set<std::string_view> given;
        for (tokens_.expect("("); !tokens_.accept(")");) {
            const Token& first = tokens_.peek();
            const bool isNamed = first.kind == Token::Kind::Word && tokens_.peek(1).is("=");
            const auto parameter =
                isNamed ? std::ranges::find(parameters, first.text) : parameters.begin() + std::ssize(given);
            if (parameter == parameters.end())
                throw SyntaxError(fmt::format("'{}' takes {}", callee.text, fmt::join(parameters, ", ")),
                                  first.range);
            if (!given.insert(*parameter).second)
                throw SyntaxError(fmt::format("'{}' is given already", *parameter), first.range);
            if (isNamed)
                tokens_.seek(tokens_.position() + 2);
            readValue(*parameter);
            if (!tokens_.accept(",") && !tokens_.peek().is(")"))
                tokens_.unexpected("',' or ')'");
        }
        for (const std::string& parameter : std::span(parameters).first(neededCount)) {
            if (!given.contains(parameter))
                throw SyntaxError(fmt::format("the call lacks '{}'", parameter), callee.range);
        }
    }

    /// Nothing for None.
    std::optional<Expr> readCallable(Arity arity) {
        const std::size_t start = tokens_.position();
        const Scope::Meaning* named = tokens_.scope().find(readDottedName(tokens_));
        tokens_.seek(start);
        const bool isFunction = tokens_.peek().is("lambda") || tokens_.peek(1).is("lambda") ||
                                (named != nullptr && named->parameterCount > 0);
        Expr value = readExpression(tokens_, arity);
        if (isFunction)
            return asPythonCondition(std::move(value));
        if (isNone(value))
            return std::nullopt;
        readAsCondition(value, subjectOf(bareSubject(arity)), false);
        return value;
    }

    Expr readNeededCallable(Arity arity) { return readCallable(arity).value_or(literalOf(false)); }

    WalkQuery readWalkCall(const Token& callee) {
        WalkQuery walk{.direction = Direction::Up};
        bool hasDirection = false;
        readArguments(
            callee, {"sp_expr", "rp_expr", "ep_expr", "direction"}, 2, [&](std::string_view parameter) {
                if (parameter == "sp_expr") {
                    walk.start = readNeededCallable(Arity::Node);
                } else if (parameter == "rp_expr") {
                    if (Expr relay = readNeededCallable(Arity::Step); relay.literal != Literal(true))
                        walk.relay = std::move(relay);
                } else if (parameter == "ep_expr") {
                    walk.end = readCallable(Arity::Node);
                } else {
                    const Expr direction = readExpression(tokens_, Arity::Node);
                    const auto* word = std::get_if<std::string>(&direction.literal);
                    if (word == nullptr || (*word != "up" && *word != "down"))
                        throw SyntaxError("the direction is 'up' or 'down'", direction.origin);
                    walk.direction = *word == "up" ? Direction::Up : Direction::Down;
                    hasDirection = true;
                }
            });
        if (!hasDirection)
            assumed_.emplace_back("the walk goes up");
        return walk;
    }

    void readPatterns(GraphQuery& graph) {
        std::optional<std::size_t> afterName;
        if (const Token& first = tokens_.peek(); first.kind == Token::Kind::Word) {
            const std::string name = readDottedName(tokens_);
            const auto list = lists_.find(name);
            if (list == lists_.end())
                throw SyntaxError(
                    fmt::format("'{0}' is not defined as a list; before the call, assign it as in "
                                "\"{0} = ['Conv', 'Relu']\"",
                                printable(name)),
                    {first.range.begin, tokens_.takenEnd()});
            afterName = tokens_.position();
            tokens_.seek(list->second);
        }
        const std::string_view close = tokens_.peek().is("(") ? ")" : "]";
        tokens_.expect(close == ")" ? "(" : "[");
        while (graph.vertices.empty() || !tokens_.accept(close)) {
            graph.vertices.push_back({vertexName(graph.vertices.size()), readNeededCallable(Arity::Node)});
            if (!tokens_.accept(",") && !tokens_.peek().is(close))
                tokens_.unexpected(fmt::format("',' or '{}'", close));
        }
        if (afterName)
            tokens_.seek(*afterName);
    }

    static void addEdges(GraphQuery& graph, const Expr& edges) {
        const auto vertexOf = [&](const Expr& number) {
            const auto* place = std::get_if<std::int64_t>(&number.literal);
            if (place == nullptr || *place < 0 || *place >= std::ssize(graph.vertices))
                throw SyntaxError(
                    fmt::format("the patterns are numbered from 0 to {}", graph.vertices.size() - 1),
                    number.origin);
            return static_cast<std::uint32_t>(*place);
        };
        if (edges.kind != Expr::Kind::List)
            throw SyntaxError("the edges are a list of pairs, such as [[0, 1], [1, 2]]", edges.origin);
        for (const Expr& edge : edges.operands) {
            if (edge.kind != Expr::Kind::List || edge.operands.size() != 2)
                throw SyntaxError("an edge is a pair of numbers, such as [0, 1]", edge.origin);
            graph.edges.push_back({vertexOf(edge.operands[0]), vertexOf(edge.operands[1]), edge.origin});
        }
    }

    GraphQuery readGraphCall(const Token& callee) {
        GraphQuery graph{.exclusive = true};
        Expr edges;
        bool saysExclusive = false;
        readArguments(callee, {"patterns", "edges", "exclusive"}, 2, [&](std::string_view parameter) {
            if (parameter == "patterns") {
                readPatterns(graph);
            } else if (parameter == "edges") {
                edges = readExpression(tokens_, Arity::Node);
            } else {
                const Expr flag = readExpression(tokens_, Arity::Node);
                if (!std::holds_alternative<bool>(flag.literal))
                    throw SyntaxError("'exclusive' is True or False", flag.origin);
                graph.exclusive = std::get<bool>(flag.literal);
                saysExclusive = true;
            }
        });
        addEdges(graph, edges);
        if (!saysExclusive)
            assumed_.emplace_back("a match is exclusive");
        return graph;
    }

    TokenStream& tokens_;
    std::vector<PythonLine> lines_;
    /// Where the value of each name begins that was assigned a list.
    std::map<std::string, std::size_t> lists_;
    std::vector<Let> answers_;
    std::set<std::string> usedAnswers_;
    std::vector<std::string> assumed_;
    std::optional<PpqCall> last_;
    std::optional<TextRange> afterLastCall_;
};

} // namespace

bool holdsPpqCall(const TokenStream& tokens) {
    // In a pattern, these words are operator types.
    const Token& first = tokens.peek();
    if ((first.is("find") || first.is("repeat") || first.is("let")) && !tokens.peek(1).is("=") &&
        !tokens.peek(1).is("."))
        return false;
    for (std::size_t ahead = 0; tokens.peek(ahead).kind != Token::Kind::End; ++ahead) {
        if (isSearchCall(tokens, ahead))
            return true;
    }
    return false;
}

PpqCall readPpqCall(TokenStream& tokens) {
    tokens.readAsPython();
    return CallReader(tokens).read();
}

} // namespace opscope
