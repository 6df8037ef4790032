#include "core/base/phrases.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <array>

namespace opscope {

std::string quotedList(std::span<const std::string> names) {
    const std::size_t shown = names.size() <= 6 ? names.size() : 5;
    std::string text;
    for (std::size_t place = 0; place < shown; ++place) {
        text += place == 0 ? "" : (place + 1 == names.size() ? " and " : ", ");
        text += "'" + printable(names[place]) + "'";
    }
    if (shown < names.size())
        text += " and " + groupedDigits(names.size() - shown) + " more";
    return text;
}

std::string sizeText(std::uint64_t bytes) {
    if (bytes < 1000)
        return counted(bytes, "byte");
    constexpr std::array units{"kB", "MB", "GB", "TB", "PB", "EB"};
    double size = static_cast<double>(bytes) / 1000;
    std::size_t unit = 0;
    for (; size >= 999.95; ++unit)
        size /= 1000;
    return fmt::format("{:.1f} {}", size, units.at(unit));
}

} // namespace opscope
