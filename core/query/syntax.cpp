#include "core/query/syntax.h"

#include <array>

namespace opscope {

std::string_view spelling(Operation operation) {
    constexpr auto spellings =
        std::to_array<std::string_view>({"==", "!=", "<", "<=", ">", ">=", "in", "not in", "is", "is not",
                                         "=~", "+", "-", "*", "/", "//", "%", "**"});
    return spellings[static_cast<std::size_t>(operation)];
}

bool Expr::operator==(const Expr& other) const = default;

} // namespace opscope
