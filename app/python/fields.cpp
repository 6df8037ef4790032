#include "app/python/bindings.h"
#include "core/analysis/field_context.h"
#include "core/base/text.h"
#include "core/graph/display.h"
#include "core/match/datum_operations.h"
#include "core/report/field_cell.h"

#include <fmt/ranges.h>

namespace opscope::python {
namespace {

nb::object elementsObject(const Tensor* tensor) {
    return tensor == nullptr || std::holds_alternative<Tensor::Absent>(tensor->storage) ? nb::none()
                                                                                        : arrayOf(*tensor);
}

nb::object attributeObject(const Attribute& attribute) {
    nb::list parts;
    if (const auto* scalars = std::get_if<std::vector<Scalar>>(&attribute.data)) {
        for (const Scalar& scalar : *scalars) {
            if (const auto* real = std::get_if<double>(&scalar))
                parts.append(withShortestDigits(*real));
            else if (const auto* text = std::get_if<std::string>(&scalar))
                parts.append(textOf(*text));
            else
                parts.append(std::get<std::int64_t>(scalar));
        }
    } else if (const auto* tensors = std::get_if<Attribute::Tensors>(&attribute.data)) {
        for (const auto& tensor : *tensors)
            parts.append(elementsObject(tensor.get()));
    } else {
        return nb::none();
    }
    return attribute.isList || parts.empty() ? nb::object(parts) : nb::object(parts[0]);
}

nb::object attributesObject(const Node& node) {
    nb::dict all;
    for (const std::vector<Attribute>* attributes : {&node.attributes, &node.op->defaults}) {
        for (const Attribute& attribute : *attributes) {
            if (node.attribute(attribute.name) == &attribute)
                all[textOf(attribute.name)] = attributeObject(attribute);
        }
    }
    return call(imported("opscope._containers", "Attributes"), all);
}

nb::object datumObject(const Items& items, const Datum& datum, Scratch& scratch) {
    if (const auto* flag = datum.as<bool>())
        return nb::bool_(*flag);
    if (const auto* integer = datum.as<std::int64_t>())
        return nb::int_(*integer);
    if (const auto* real = datum.as<double>())
        return nb::float_(*real);
    if (const auto* text = datum.as<std::string_view>())
        return textOf(*text);
    if (const auto* node = datum.as<NodeId>())
        return items.object(*node);
    if (const auto* value = datum.as<ValueId>())
        return items.object(*value);
    if (const auto* attributes = datum.as<Datum::AttributesOf>())
        return attributesObject(*attributes->node);
    const Datum size = length(datum);
    if (size.isUnknown())
        return nb::none();
    nb::list list;
    for (std::int64_t place = 0; place < *size.as<std::int64_t>(); ++place)
        list.append(datumObject(items, element(datum, {place}, scratch), scratch));
    return list;
}

/// `name` differs from the field's own only for a column of imported data.
template <typename ItemId>
nb::object readField(const Item<ItemId>& item, const FieldInfo& field, std::string_view name) {
    const Items& items = *item.owner;
    items.prepare(field, name);
    Scratch scratch;
    const FieldContext context{items.model(), *items.analyses(),          {},
                               scratch,       items.isWithoutConstants(), name};
    if constexpr (std::is_same_v<ItemId, NodeId>)
        return datumObject(items, field.ofNode(items.model()[item.id], context), scratch);
    else if (name == "value")
        return elementsObject(items.model()[item.id].tensor.get());
    else
        return datumObject(items, field.ofValue(items.model()[item.id], context), scratch);
}

/// The fields whose names begin with one word and a dot, as `node.cost` has them.
struct FieldGroup {
    Sort owner;
    std::string prefix;
    std::function<nb::object(const FieldInfo&, std::string_view name)> read;

    nb::object field(const std::string& rest) const {
        const std::string name = prefix + rest;
        const FieldInfo* found = rest.starts_with('_') ? nullptr : findField(owner, name);
        if (found == nullptr)
            throw nb::attribute_error(fmt::format("there is no field '{}'", printable(name)).c_str());
        return read(*found, name);
    }

    std::vector<std::string> names() const {
        std::vector<std::string> rests;
        for (const FieldInfo& each : fieldTable()) {
            if (each.owner == owner && each.name.starts_with(prefix) && each.name != dataField)
                rests.emplace_back(each.name.substr(prefix.size()));
        }
        return rests;
    }
};

/// Only what a value's type tells can be unknown. An empty slot among a node's inputs is None too, but to say
/// so would make a type checker refuse every usual predicate.
std::string typeOfField(const FieldInfo& field) {
    const bool isOfType = field.owner == Sort::Value && field.name != "name";
    switch (field.sort) {
    case Sort::Boolean: return "bool";
    case Sort::Number: return isOfType ? "int | None" : "int";
    case Sort::String: return isOfType ? "str | None" : "str";
    case Sort::List: return "list[int | str | None] | None";
    case Sort::Node: return "opscope._core.Node | None";
    case Sort::Nodes: return "list[opscope._core.Node]";
    case Sort::Values: return "list[opscope._core.Value]";
    case Sort::Attributes: return "opscope._containers.Attributes";
    default: return "numpy.typing.NDArray[typing.Any] | None";
    }
}

template <typename ItemId>
void addFields(nb::class_<Item<ItemId>>& type, Sort owner) {
    for (const FieldInfo& field : fieldTable()) {
        const std::string word(field.name.substr(0, field.name.find('.')));
        if (field.owner != owner || nb::hasattr(type, word.c_str()))
            continue;
        if (word == field.name) {
            type.def_prop_ro(
                word.c_str(),
                [&field](const Item<ItemId>& item) { return readField(item, field, field.name); },
                nb::sig(fmt::format("def {}(self, /) -> {}", word, typeOfField(field)).c_str()),
                std::string(field.help).c_str());
            continue;
        }
        const auto group = [owner, word](const Item<ItemId>& item) {
            return FieldGroup{
                owner, word + '.',
                [item, alive = item.owner->shared_from_this()](const FieldInfo& each, std::string_view name) {
                    return readField(item, each, name);
                }};
        };
        type.def_prop_ro(word.c_str(), group, fmt::format("fields such as {}", field.name).c_str());
    }
    type.def(
        "__eq__",
        [](const Item<ItemId>& item, const Typed<"object">& other) {
            return item.owner->template ownId<ItemId>(other) == item.id;
        },
        "other"_a.none());
    // Without the model's address, a set of nodes comes in the same order in each run.
    type.def("__hash__", [](const Item<ItemId>& item) { return item.id.index; });
}

} // namespace

void bindFields(nb::module_& module) {
    nb::class_<FieldGroup>(module, "Fields",
                           "Fields that share a first word, such as `node.cost.parameters`.")
        .def(
            "__getattr__", [](const FieldGroup& group, const std::string& name)->Typed<"typing.Any"> {
                return group.field(name);
            })
        .def("__dir__", &FieldGroup::names)
        .def("__repr__", [](const FieldGroup& group) {
            return fmt::format("<Fields {}{{{}}}>", group.prefix, fmt::join(group.names(), ", "));
        });

    nb::class_<NodeItem> node(
        module, "Node",
        "An operator in a model, with the fields that queries read. What is unknown is None.");
    addFields(node, Sort::Node);
    node.def("__repr__",
             [](const NodeItem& item) { return textOf('<' + item.owner->model().mention(item.id) + '>'); });

    nb::class_<ValueItem> value(
        module, "Value", "A tensor in a model, with the fields that queries read. What is unknown is None.");
    addFields(value, Sort::Value);
    value.def("__repr__", [](const ValueItem& item) {
        const Value& own = item.owner->model()[item.id];
        const std::string type = typeText(own.type);
        return fmt::format("<Value '{}'{}{}>", printable(own.name), type.empty() ? "" : " ", type);
    });
}

} // namespace opscope::python
