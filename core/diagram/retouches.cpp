#include "core/diagram/retouches.h"

#include <algorithm>

namespace opscope {

std::optional<Referent> referentOf(const Outline& outline, const Item& item) {
    if (const auto* node = std::get_if<NodeId>(&item))
        return Referent{.node = *node};
    if (const auto* value = std::get_if<ValueId>(&item))
        return Referent{.value = *value};
    const auto* group = std::get_if<GroupId>(&item);
    if (group == nullptr || !outline.has(*group) || !outline[*group].parent)
        return std::nullopt;
    if (outline[*group].kind == Group::Kind::Module)
        return Referent{.module = *group};
    const std::vector<NodeId> nodes = outline.nodesIn(*group);
    if (nodes.empty())
        return std::nullopt;
    // Constants and shape arithmetic are the first to change from one export to the next.
    const auto data = std::ranges::find_if(nodes, [&](NodeId id) { return outline.traits.isData(id); });
    Referent referent{.node = data == nodes.end() ? nodes.front() : *data, .block = outline[*group].name};
    for (GroupId inner = outline.groupOf[referent.node.index]; inner != *group; inner = outline[inner].parent)
        referent.namesakes += outline[inner].name == referent.block ? 1 : 0;
    return referent;
}

Item itemOf(const Outline& outline, const Referent& referent) {
    if (referent.module)
        return referent.module;
    if (!referent.block)
        return referent.node ? Item(referent.node) : Item(referent.value);
    std::uint32_t passed = 0;
    for (GroupId id = outline.groupOf[referent.node.index]; outline[id].parent; id = outline[id].parent) {
        if (outline[id].name == referent.block && passed++ == referent.namesakes)
            return id;
    }
    return {};
}

std::map<Item, std::string> textsByItem(const Outline& outline,
                                        const std::map<Referent, std::string>& texts) {
    std::map<Item, std::string> byItem;
    for (const auto& [referent, text] : texts)
        byItem[itemOf(outline, referent)] = text;
    byItem.erase(Item());
    return byItem;
}

} // namespace opscope
