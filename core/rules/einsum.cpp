#include "core/rules/einsum.h"

#include <algorithm>
#include <fmt/format.h>

namespace opscope {

EinsumSizes einsumSizes(Application& in) {
    constexpr std::string_view ellipsis = "...";
    std::string equation = in.text("equation");
    std::erase(equation, ' ');
    const std::size_t arrow = equation.find("->");
    std::string_view operands = std::string_view(equation).substr(0, arrow);
    if (std::cmp_not_equal(std::ranges::count(operands, ',') + 1, in.inputs.size()))
        throw Misfit(fmt::format("its equation is not for {} operands", in.inputs.size()));

    std::map<char, std::pair<Size, int>> letters;
    Sizes hidden;
    for (std::size_t slot = 0; slot < in.inputs.size(); ++slot) {
        const std::string_view term = operands.substr(0, operands.find(','));
        operands.remove_prefix(std::min(term.size() + 1, operands.size()));
        const std::size_t dots = term.find(ellipsis);
        const std::size_t named = term.size() - (dots == std::string_view::npos ? 0 : ellipsis.size());
        std::span<const Size> sizes =
            in.shape(slot, dots == std::string_view::npos ? named : std::max(named, in.rank(slot)));
        const std::size_t hiddenCount = sizes.size() - named;
        for (std::size_t place = 0; place < term.size(); place += place == dots ? ellipsis.size() : 1) {
            if (place == dots) {
                hidden = in.broadcast(hidden, sizes.first(hiddenCount));
                sizes = sizes.subspan(hiddenCount);
                continue;
            }
            auto& [size, uses] = letters.try_emplace(term[place], 1, 0).first->second;
            size = in.broadcast({&size, 1}, sizes.first(1)).front();
            ++uses;
            sizes = sizes.subspan(1);
        }
    }

    EinsumSizes found{hidden, {}};
    std::string result(arrow == std::string::npos ? ellipsis : std::string_view(equation).substr(arrow + 2));
    for (const auto& [letter, entry] : letters) {
        found.ofIndices.push_back(entry.first);
        if (arrow == std::string::npos && entry.second == 1)
            result += letter;
    }
    const std::size_t dots = result.find(ellipsis);
    for (std::size_t place = 0; place < result.size(); place += place == dots ? ellipsis.size() : 1) {
        if (place == dots)
            found.ofOutput.insert(found.ofOutput.end(), hidden.begin(), hidden.end());
        else if (letters.contains(result[place]))
            found.ofOutput.push_back(letters[result[place]].first);
        else
            throw Misfit("the result of its equation has an index that no operand has");
    }
    return found;
}

} // namespace opscope
