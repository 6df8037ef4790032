#pragma once

#include "core/algebra/size.h"

#include <string_view>

namespace opscope {

struct Atom;

/// As Python: "past + seq", "(height + 1)//2". "?" if it is unknown.
std::string textOf(const Size& size);

/// For people: "2·batch·seq²". `factorText` spells the numbers that are terms or that multiply them.
std::string readableText(const Size& size, std::string (*factorText)(std::int64_t));

/// Of a quotient, a minimum or a maximum.
std::string atomText(const Atom& atom);

/// Reads what textOf() writes. It is unknown if the text is no such expression, or `symbolNamed` does not
/// know a name in it.
Size parseSize(std::string_view text, const std::function<Size(std::string_view name)>& symbolNamed);

} // namespace opscope
