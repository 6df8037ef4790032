#include "core/view/figure_options.h"

#include "core/base/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace opscope {

Result<Sheet> sheetCalled(std::string_view name) {
    // A column is no higher than the text on a page.
    static const std::array<Sheet, 4> presets{{{"slide", {960, 540}},
                                               {"a4", {210 * pointsPerMillimetre, 297 * pointsPerMillimetre}},
                                               {"letter", {612, 792}},
                                               {"column", {240, 680}, true}}};
    const std::string plain = asciiLower(trimmed(name));
    if (const auto* preset = std::ranges::find(presets, plain, &Sheet::name); preset != presets.end())
        return *preset;

    static const RE2 sides(R"((\d+(?:[.,]\d+)?)\s*(?:mm)?\s*[x×*]\s*(\d+(?:[.,]\d+)?)\s*(?:mm)?)");
    std::string width;
    std::string height;
    if (!RE2::FullMatch(plain, sides, &width, &height))
        return failure("'" + printable(name) +
                       "' is no page; give slide, a4, letter, column, or millimetres, as in 160x90");
    const auto numberIn = [](std::string text) {
        std::ranges::replace(text, ',', '.');
        double number = 0;
        std::from_chars(text.data(), text.data() + text.size(), number);
        return number;
    };
    const Extent size{numberIn(width), numberIn(height)};
    if (std::min(size.width, size.height) < smallestSheetMillimetres ||
        std::max(size.width, size.height) > largestSheetMillimetres)
        return failure(fmt::format("each side of a page must have from {} to {} millimetres, unlike in '{}'",
                                   smallestSheetMillimetres, largestSheetMillimetres, printable(name)));
    return Sheet{fmt::format("{}x{}", size.width, size.height),
                 {size.width * pointsPerMillimetre, size.height * pointsPerMillimetre}};
}

} // namespace opscope
