#include "ui/outline/finder.h"

#include "core/graph/display.h"
#include "ui/render/strings.h"

#include <QStringList>

#include <algorithm>

namespace opscope {

Findings findItems(const Model& model, const QString& typed, std::size_t most) {
    const QString whole = typed.trimmed();
    const QStringList words = whole.split(' ', Qt::SkipEmptyParts);
    std::vector<Item> exact;
    std::vector<Item> partial;
    const auto consider = [&](const Item& item, const QString& name, const QString& type) {
        const auto holds = [&](const QString& word) {
            return name.contains(word, Qt::CaseInsensitive) || type.contains(word, Qt::CaseInsensitive);
        };
        if (words.isEmpty() || !std::ranges::all_of(words, holds))
            return;
        const bool isExact =
            name.compare(whole, Qt::CaseInsensitive) == 0 || type.compare(whole, Qt::CaseInsensitive) == 0;
        (isExact ? exact : partial).push_back(item);
    };
    for (const Node& node : model.nodes)
        consider(node.id, toQt(nodeLabel(model, node.id)), shown(node.type()));
    for (const Value& value : model.values) {
        if (!value.outer)
            consider(value.id, shown(value.name), {});
    }

    exact.insert(exact.end(), partial.begin(), partial.end());
    Findings findings{{}, exact.size()};
    exact.resize(std::min(exact.size(), most));
    for (const Item& item : exact) {
        if (const auto* node = std::get_if<NodeId>(&item))
            findings.entries.push_back({item, toQt(nodeLabel(model, *node)), shown(model[*node].type())});
        else
            findings.entries.push_back({item, shown(model[std::get<ValueId>(item)].name), "value"});
    }
    return findings;
}

} // namespace opscope
