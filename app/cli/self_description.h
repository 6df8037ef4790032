#pragma once

#include <span>
#include <string>

namespace CLI {
class App;
}

/// What other tools are told about the command line. It is read off the parser, so it cannot fall behind.
namespace opscope {

/// In roff.
std::string manPage(const CLI::App& program);

/// What the last of the `words` after the program's name may become, one on each line. Files are left to the
/// shell.
std::string completions(const CLI::App& program, std::span<char* const> words);

} // namespace opscope
