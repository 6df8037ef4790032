#include "core/transform/type_finder.h"

#include "core/graph/encoding.h"
#include "core/graph/nesting.h"
#include "core/onnx/signatures.h"

#include <algorithm>

namespace opscope {
namespace {

/// Calls `visit` with each value that a node lists and the slot of its schema.
template <typename Visit>
void forEachSlot(const Node& node, const Signature& signature, const Visit& visit) {
    for (std::size_t slot = 0; slot < node.ownInputCount; ++slot) {
        if (node.inputs[slot] && signature.input(slot) != nullptr)
            visit(node.inputs[slot], *signature.input(slot));
    }
    for (std::size_t slot = 0; slot < node.outputs.size(); ++slot) {
        if (node.outputs[slot] && signature.output(slot) != nullptr)
            visit(node.outputs[slot], *signature.output(slot));
    }
}

} // namespace

ValueType TypeFinder::typeOf(ValueId value) {
    value = definitionOf(*model_, value);
    ValueType type = (*model_)[value].type;
    if (!type.dtype().empty())
        return type;
    if (!sets_)
        formGroups();
    const Group& group = groups_[sets_->leader(value.index)];
    const bool hasNoChoice = group.allowed && group.allowed->size() == 1;
    if (const Result<ValueType> deduced =
            parseValueType(hasNoChoice ? group.allowed->front() : group.dtype)) {
        type.element = deduced->element;
        type.container = deduced->container;
    }
    return type;
}

void TypeFinder::formGroups() {
    const Model& model = *model_;
    DisjointSets& sets = sets_.emplace(model.values.size());
    std::vector<Signature> signatures(model.operators.size());
    for (const auto& op : model.operators) {
        if (op->schemaVersion > 0)
            signatures[op->index] =
                signatureOf(op->domain, op->type, op->schemaVersion).value_or(Signature());
    }
    for (const Node& node : model.nodes) {
        std::map<std::string_view, ValueId> firstOfGroup;
        forEachSlot(node, signatures[node.op->index], [&](ValueId value, const Signature::Slot& slot) {
            value = definitionOf(model, value);
            if (!slot.group.empty())
                sets.join(firstOfGroup.try_emplace(slot.group, value).first->second.index, value.index);
        });
    }
    for (const Value& value : model.values) {
        if (!value.type.dtype().empty())
            groups_[sets.leader(value.id.index)].dtype = value.type.dtype();
    }
    for (const Node& node : model.nodes) {
        forEachSlot(node, signatures[node.op->index], [&](ValueId value, const Signature::Slot& slot) {
            Group& group = groups_[sets.leader(definitionOf(model, value).index)];
            if (!group.dtype.empty())
                return;
            if (!group.allowed)
                group.allowed = slot.types;
            std::erase_if(*group.allowed, [&](const std::string& dtype) { return !slot.allows(dtype); });
        });
    }
}

} // namespace opscope
