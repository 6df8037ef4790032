#pragma once

#include "core/query/syntax.h"

/// A `find` or `repeat` query as the form edits it: trees of pieces. Each edit leaves trees that print as a
/// pattern, though a label or name that the rest of the query needs may be gone.
namespace opscope {

/// The place of a tree among treesOf(), then of each operand on the way down.
using PiecePath = std::vector<std::size_t>;

/// What the form starts from.
Query blankPatternQuery(QueryKind kind);

std::vector<Definition>& definitionsOf(Query& query);
/// The named patterns, the pattern itself, and that of `first`.
std::vector<Pattern*> treesOf(Query& query);
/// "find", "let @sum" and so on.
std::string treeTitle(Query& query, std::size_t tree);
/// Null if there is no such piece.
Pattern* pieceAt(Query& query, const PiecePath& path);

/// A piece in a few words, without its label, guard and operands.
std::string pieceText(const Pattern& piece);

/// Keeps what still makes sense. A new `@name` refers to `definedName`.
void changeKind(Pattern& piece, Pattern::Kind kind, const std::string& definedName);
void changeCount(Pattern& piece, Pattern::Count count);
/// Whether `...` may stand there.
bool isOperatorInput(Query& query, const PiecePath& path);

enum class PieceEdit : std::uint8_t { AddOperand, Wrap, MoveUp, MoveDown, Remove, Name };

bool canEdit(Query& query, const PiecePath& path, PieceEdit edit);
/// Returns the path of the piece that the form should select afterwards.
PiecePath applyEdit(Query& query, PiecePath path, PieceEdit edit);

} // namespace opscope
