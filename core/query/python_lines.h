#pragma once

#include "core/query/token_stream.h"

/// The statements of Python that may stand before one of PPQ's calls. Nothing is executed.
namespace opscope {

/// One simple statement, or the head of a compound one.
struct PythonLine {
    /// Positions of tokens: its first, and the one that ends it. That is the colon of a head.
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t indent = 0;
    /// For a head: the first line that is not in its block.
    std::size_t blockEnd = 0;
};

/// The tokens must be read as Python.
std::vector<PythonLine> pythonLinesOf(TokenStream& tokens);

/// `heavy` or `self.kinds`; empty if no word is next.
std::string readDottedName(TokenStream& tokens);
/// Reads `NAME =` or `NAME: TYPE =` and gives the name. If that is not next, it reads nothing.
std::string readAssignedName(TokenStream& tokens, const PythonLine& line);
void expectEndOf(TokenStream& tokens, const PythonLine& line);
/// Whether it does nothing: `pass` or a docstring.
bool isIdle(TokenStream& tokens, const PythonLine& line);

/// Each defines a function, whose body is read where it is used. `lines` must outlive the scope's use.
void defineFunction(TokenStream& tokens, std::span<const PythonLine> lines, std::size_t head);
/// `lambda` is next.
void defineLambda(TokenStream& tokens, const std::string& name, const PythonLine& line);

} // namespace opscope
