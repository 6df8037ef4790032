#include "app/python/items.h"

#include "core/base/text.h"
#include "core/edit/aiming.h"
#include "core/graph/nesting.h"
#include "core/operations/picking.h"

namespace opscope::python {
namespace {

template <typename ItemId>
nb::object objectAmong(const Items& owner, const std::vector<Item<ItemId>>& items, ItemId id) {
    return id ? nb::cast(std::shared_ptr<const Item<ItemId>>(owner.shared_from_this(), &items[id.index]))
              : nb::none();
}

std::string mentionOf(const NodeItem& node) {
    return node.owner->model().mention(node.id);
}

std::string mentionOf(const ValueItem& value) {
    return "the value '" + printable(value.owner->model()[value.id].name) + "'";
}

template <typename ItemId>
ItemId idAmong(const Items& owner, nb::handle object, std::string_view wanted) {
    if (const auto id = owner.ownId<ItemId>(object))
        return id;
    if (const auto* foreign = instanceIn<Item<ItemId>>(object))
        raiseError(mentionOf(*foreign) + " belongs to another model");
    raiseTypeError(wanted, object);
}

} // namespace

Items::Items(AnalysesPtr analyses, bool withoutConstants)
    : analyses_(std::move(analyses)),
      isWithoutConstants_(withoutConstants),
      identity_(modelAsStored(analyses_->model()).get()) {
    for (std::size_t index = 0; index < model().nodes.size(); ++index)
        nodes_.push_back({this, NodeId(index)});
    for (std::size_t index = 0; index < model().values.size(); ++index)
        values_.push_back({this, ValueId(index)});
}

nb::object Items::object(NodeId id) const {
    return objectAmong(*this, nodes_, id);
}

nb::object Items::object(ValueId id) const {
    return objectAmong(*this, values_, id);
}

NodeId Items::nodeIn(nb::handle node) const {
    if (std::string name; nb::try_cast(node, name))
        return valueOrRaise(nodeCalled(model(), name));
    return idAmong<NodeId>(*this, node, "a node or its name is wanted");
}

ValueId Items::valueIn(nb::handle value) const {
    if (std::string name; nb::try_cast(value, name))
        return valueOrRaise(valueCalled(model(), name));
    return idAmong<ValueId>(*this, value, "a value or its name is wanted");
}

const Value& Items::definitionIn(nb::handle value) const {
    return model()[definitionOf(model(), valueIn(value))];
}

std::string Items::mainValueName(nb::handle value) const {
    if (std::string name; nb::try_cast(value, name))
        return name;
    const Value& defined = definitionIn(value);
    if (defined.graph != mainGraphId)
        raiseError("'" + printable(defined.name) + "' is no value of the main graph");
    return defined.name;
}

std::vector<NodeId> Items::nodesIn(nb::handle nodes) const {
    if (nb::isinstance<NodeItem>(nodes))
        return {nodeIn(nodes)};
    std::vector<NodeId> ids;
    for (const nb::handle node : call(imported("builtins", "list"), nb::getattr(nodes, "nodes", nodes)))
        ids.push_back(nodeIn(node));
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    return ids;
}

void Items::prepare(const FieldInfo& field, std::string_view name) const {
    if ((field.prepare == nullptr && field.source == Source::Model) || prepared_.contains(name))
        return;
    await([&](const Control& control) { return prepareField(name, *analyses_, control); });
    prepared_.emplace(name);
}

} // namespace opscope::python
