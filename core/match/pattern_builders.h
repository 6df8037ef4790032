#pragma once

#include "core/query/syntax.h"

/// Patterns without text: `op("Mul", {label("a"), op("Sigmoid", {label("a")})})`.
namespace opscope::pattern {

/// `_`, `...`, `const`, `input`, `0.5` and `@name`.
Pattern any();
Pattern rest();
Pattern constant();
Pattern input();
Pattern number(double value);
Pattern named(std::string name);

/// `$name`, or `$name:inner`.
Pattern label(std::string name, Pattern inner = any());

/// `types` is one type or several joined by "|", each with or without "domain::"; empty for any type.
Pattern op(std::string_view types);
Pattern op(std::string_view types, std::vector<Pattern> inputs);
/// `Cast?(inner)` and `Cast*(inner)`.
Pattern maybe(std::string_view types, Pattern inner);
Pattern anyNumberOf(std::string_view types, Pattern inner);

Pattern either(std::vector<Pattern> alternatives);
Pattern anythingBut(Pattern inner);

/// `inner[…]`, with a callable as the guard. It must give the same answer each time that it is asked of a
/// value.
Pattern guarded(Pattern inner, std::function<bool(const Value&)> test);

} // namespace opscope::pattern
