#include "core/algebra/polynomial.h"

#include <algorithm>

namespace opscope {

Size maximumOf(std::span<const Size> sizes) {
    // Comparing each with all the others would take quadratic time.
    constexpr std::size_t mostRivals = 12;
    Sizes kept;
    Interval bounds{.most = Interval().least};
    for (const Size& size : sizes) {
        if (!size.known())
            return {};
        const auto rivals = std::span(kept).first(std::min(kept.size(), mostRivals));
        if (std::ranges::none_of(rivals, [&](const Size& rival) { return isAtLeast(rival, size); }))
            kept.push_back(size);
        bounds = {std::max(bounds.least, boundsOf(size).least), std::max(bounds.most, boundsOf(size).most)};
    }
    return kept.size() == 1 ? kept.front() : sizeOfAtom(Atom::Kind::Maximum, std::move(kept), bounds);
}

} // namespace opscope
