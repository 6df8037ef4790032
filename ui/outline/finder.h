#pragma once

#include "ui/render/revision.h"

#include <QString>

namespace opscope {

struct Findings {
    struct Entry {
        Item item;
        QString text;
        QString detail;
    };

    /// The first few: what has just that name or type, then nodes, then values, each in file order.
    std::vector<Entry> entries;
    std::size_t total = 0;
};

/// The nodes and values whose name or type holds every word of `typed`, in any letter case.
Findings findItems(const Model& model, const QString& typed, std::size_t most);

} // namespace opscope
