#include "core/compose/pattern_draft.h"

#include "core/query/numbers.h"
#include "core/query/printer.h"

#include <algorithm>

namespace opscope {
namespace {

using PatternKind = Pattern::Kind;

Pattern* parentOf(Query& query, const PiecePath& path) {
    return pieceAt(query, {path.begin(), path.end() - 1});
}

bool takesAnyNumber(const Pattern& piece) {
    return piece.kind == PatternKind::Either || piece.isPlainOperator();
}

void keepOneOperand(Pattern& piece) {
    std::erase_if(piece.operands, [](const Pattern& operand) { return operand.kind == PatternKind::Rest; });
    piece.operands.resize(1);
}

bool isReferredTo(const Query& query, const std::string& name) {
    bool found = false;
    forEachPattern(query, [&](const Pattern& piece) {
        found = found || (piece.kind == PatternKind::Named && piece.name == name);
    });
    return found;
}

std::size_t addOperand(Pattern& piece) {
    // A bare `Conv` takes any inputs, so it becomes `Conv(_, ...)` and not `Conv(_)`.
    if (piece.kind == PatternKind::Operator && !std::exchange(piece.listsInputs, true))
        piece.operands.push_back({.kind = PatternKind::Rest});
    const bool endsInRest = !piece.operands.empty() && piece.operands.back().kind == PatternKind::Rest;
    const auto added =
        piece.operands.insert(piece.operands.end() - (endsInRest ? 1 : 0), {.kind = PatternKind::Operator});
    return static_cast<std::size_t>(added - piece.operands.begin());
}

PiecePath removePiece(Query& query, PiecePath path) {
    std::vector<Definition>& definitions = definitionsOf(query);
    const std::size_t place = path.back();
    if (path.size() == 1) {
        if (place < definitions.size())
            definitions.erase(definitions.begin() + static_cast<std::ptrdiff_t>(place));
        else
            std::get<RepeatQuery>(query.form).first.reset();
        return {definitions.size()};
    }
    path.pop_back();
    Pattern& parent = *pieceAt(query, path);
    parent.operands.erase(parent.operands.begin() + static_cast<std::ptrdiff_t>(place));
    if (std::ranges::all_of(parent.operands,
                            [](const Pattern& left) { return left.kind == PatternKind::Rest; })) {
        parent.operands.clear();
        parent.listsInputs = false;
    }
    return path;
}

PiecePath namePiece(Query& query, const PiecePath& path) {
    std::vector<Definition>& definitions = definitionsOf(query);
    std::string name = "part";
    for (int number = 2; std::ranges::count(definitions, name, &Definition::name) > 0; ++number)
        name = "part" + std::to_string(number);
    Pattern piece = std::exchange(*pieceAt(query, path), {.kind = PatternKind::Named, .name = name});
    definitions.push_back({name, std::move(piece)});
    return {definitions.size() - 1};
}

} // namespace

Query blankPatternQuery(QueryKind kind) {
    if (kind == QueryKind::Find)
        return {FindQuery{.pattern = {.kind = PatternKind::Operator}}};
    const Pattern cell{.kind = PatternKind::Operator,
                       .listsInputs = true,
                       .operands = {{.label = "r"}, {.kind = PatternKind::Rest}}};
    return {RepeatQuery{.cell = cell, .next = "r"}};
}

std::vector<Definition>& definitionsOf(Query& query) {
    auto* find = std::get_if<FindQuery>(&query.form);
    return find != nullptr ? find->definitions : std::get<RepeatQuery>(query.form).definitions;
}

std::vector<Pattern*> treesOf(Query& query) {
    std::vector<Pattern*> trees;
    for (Definition& definition : definitionsOf(query))
        trees.push_back(&definition.pattern);
    auto* repeat = std::get_if<RepeatQuery>(&query.form);
    trees.push_back(repeat != nullptr ? &repeat->cell : &std::get<FindQuery>(query.form).pattern);
    if (repeat != nullptr && repeat->first)
        trees.push_back(&*repeat->first);
    return trees;
}

std::string treeTitle(Query& query, std::size_t tree) {
    const std::vector<Definition>& definitions = definitionsOf(query);
    if (tree < definitions.size())
        return "let @" + definitions[tree].name;
    if (tree > definitions.size())
        return "first";
    return query.kind() == QueryKind::Find ? "find" : "repeat";
}

Pattern* pieceAt(Query& query, const PiecePath& path) {
    const std::vector<Pattern*> trees = treesOf(query);
    Pattern* piece = !path.empty() && path.front() < trees.size() ? trees[path.front()] : nullptr;
    for (std::size_t depth = 1; piece != nullptr && depth < path.size(); ++depth)
        piece = path[depth] < piece->operands.size() ? &piece->operands[path[depth]] : nullptr;
    return piece;
}

std::string pieceText(const Pattern& piece) {
    constexpr std::array counts{"", "?", "*"};
    switch (piece.kind) {
    case PatternKind::Any: return "any value";
    case PatternKind::Operator:
        return (piece.types.empty() ? "any operator" : printTypes(piece.types)) +
               counts[static_cast<std::size_t>(piece.count)];
    case PatternKind::Constant: return "constant";
    case PatternKind::Input: return "graph input";
    case PatternKind::Number: return printNumber(piece);
    case PatternKind::Either: return piece.operands.size() > 1 ? "one of" : "group";
    case PatternKind::Not: return "anything but";
    case PatternKind::Named: return "@" + piece.name;
    case PatternKind::Rest: return "…";
    }
    return {};
}

void changeKind(Pattern& piece, PatternKind kind, const std::string& definedName) {
    if (kind == piece.kind)
        return;
    Pattern changed{.kind = kind};
    if (kind == PatternKind::Either || kind == PatternKind::Not) {
        changed.operands.push_back(piece.kind == PatternKind::Rest ? Pattern() : std::move(piece));
        if (kind == PatternKind::Either)
            addOperand(changed);
    } else if (kind != PatternKind::Rest) {
        changed.label = piece.label;
        changed.guard = piece.guard;
    }
    if (kind == PatternKind::Number)
        changed.number = std::int64_t{1};
    if (kind == PatternKind::Named)
        changed.name = definedName;
    piece = std::move(changed);
}

void changeCount(Pattern& piece, Pattern::Count count) {
    piece.count = count;
    if (count == Pattern::Count::Once)
        return;
    piece.listsInputs = true;
    keepOneOperand(piece);
}

bool isOperatorInput(Query& query, const PiecePath& path) {
    const Pattern* parent = parentOf(query, path);
    return parent != nullptr && parent->isPlainOperator();
}

bool canEdit(Query& query, const PiecePath& path, PieceEdit edit) {
    const Pattern& piece = *pieceAt(query, path);
    const Pattern* parent = parentOf(query, path);
    const std::vector<Definition>& definitions = definitionsOf(query);
    switch (edit) {
    case PieceEdit::AddOperand: return takesAnyNumber(piece);
    case PieceEdit::Wrap:
    case PieceEdit::Name: return piece.kind != PatternKind::Rest;
    case PieceEdit::MoveUp: return parent != nullptr && path.back() > 0;
    case PieceEdit::MoveDown: return parent != nullptr && path.back() + 1 < parent->operands.size();
    case PieceEdit::Remove: break;
    }
    if (parent != nullptr)
        return isOperatorInput(query, path) || parent->operands.size() > 1;
    return path.front() < definitions.size() ? !isReferredTo(query, definitions[path.front()].name)
                                             : path.front() > definitions.size();
}

PiecePath applyEdit(Query& query, PiecePath path, PieceEdit edit) {
    Pattern& piece = *pieceAt(query, path);
    switch (edit) {
    case PieceEdit::AddOperand: path.push_back(addOperand(piece)); break;
    case PieceEdit::Wrap:
        piece = {.kind = PatternKind::Operator,
                 .listsInputs = true,
                 .operands = {piece, {.kind = PatternKind::Rest}}};
        break;
    case PieceEdit::MoveUp:
    case PieceEdit::MoveDown:
        path.back() = edit == PieceEdit::MoveUp ? path.back() - 1 : path.back() + 1;
        std::swap(piece, *pieceAt(query, path));
        break;
    case PieceEdit::Remove: return removePiece(query, std::move(path));
    case PieceEdit::Name: return namePiece(query, path);
    }
    return path;
}

} // namespace opscope
