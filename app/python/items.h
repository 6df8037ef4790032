#pragma once

#include "app/python/conversions.h"
#include "core/analysis/analyses.h"
#include "core/analysis/fields.h"

#include <set>

/// Nodes and values as Python sees them.
namespace opscope::python {

class Items;

template <typename ItemId>
struct Item {
    const Items* owner = nullptr;
    ItemId id;
};

using NodeItem = Item<NodeId>;
using ValueItem = Item<ValueId>;

using NodeObject = Typed<"opscope._core.Node">;
using OptionalNode = Typed<"opscope._core.Node | None">;
using NodeList = Typed<"list[opscope._core.Node]">;
using ValueList = Typed<"list[opscope._core.Value]">;
using NodeOrName = Typed<"opscope._core.Node | str">;
using ValueOrName = Typed<"opscope._core.Value | str">;

/// The nodes and values of one model, with or without its Constants. Each has one Python object at a time, so
/// `is` works on them, and that object keeps all of this alive.
class Items : public std::enable_shared_from_this<Items> {
public:
    Items(AnalysesPtr analyses, bool withoutConstants);
    Items(const Items&) = delete;
    Items& operator=(const Items&) = delete;

    const AnalysesPtr& analyses() const { return analyses_; }
    const Model& model() const { return *analyses_->model(); }
    bool isWithoutConstants() const { return isWithoutConstants_; }
    bool sees(const Node& node) const { return !(isWithoutConstants_ && node.op->isConstant); }
    /// The same for one model at any sizes, and with any measurements.
    const Model* identity() const { return identity_; }

    /// None for the id that names nothing.
    nb::object object(NodeId id) const;
    nb::object object(ValueId id) const;

    template <typename Ids>
    nb::object list(const Ids& ids) const {
        nb::list objects;
        for (const auto id : ids)
            objects.append(object(id));
        return objects;
    }

    /// The id that names nothing, unless the object is a node or a value of this model.
    template <typename ItemId>
    ItemId ownId(nb::handle object) const {
        const auto* item = instanceIn<Item<ItemId>>(object);
        return item != nullptr && item->owner->identity_ == identity_ ? item->id : ItemId();
    }

    /// Each takes an object or its name. One of another model is an error.
    NodeId nodeIn(nb::handle node) const;
    ValueId valueIn(nb::handle value) const;
    /// Where a body reads a value from outside, that outer one.
    const Value& definitionIn(nb::handle value) const;
    /// The name of a value of the main graph. A string is handed on as it is.
    std::string mainValueName(nb::handle value) const;
    /// An answer's nodes, a single node, or anything that yields nodes.
    std::vector<NodeId> nodesIn(nb::handle nodes) const;

    /// Makes the analysis that a field reads, or raises that its measurement is missing.
    void prepare(const FieldInfo& field, std::string_view name) const;

private:
    AnalysesPtr analyses_;
    bool isWithoutConstants_;
    const Model* identity_;
    std::vector<NodeItem> nodes_;
    std::vector<ValueItem> values_;
    /// The GIL guards it.
    mutable std::set<std::string, std::less<>> prepared_;
};

using ItemsPtr = std::shared_ptr<const Items>;

} // namespace opscope::python
