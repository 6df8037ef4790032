#include "core/analysis/quantities.h"

#include <algorithm>

namespace opscope {

std::vector<const Quantity*> quantities() {
    std::vector<const Quantity*> all;
    for (const FieldInfo& field : fieldTable()) {
        if (field.quantity != nullptr)
            all.push_back(field.quantity);
    }
    return all;
}

const Quantity* findQuantity(std::string_view id) {
    const std::vector<const Quantity*> all = quantities();
    const auto found = std::ranges::find(all, id, &Quantity::id);
    return found == all.end() ? nullptr : *found;
}

} // namespace opscope
