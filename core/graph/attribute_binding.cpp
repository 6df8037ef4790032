#include "core/graph/attribute_binding.h"

#include "core/graph/nesting.h"

#include <algorithm>

namespace opscope {

BoundAttribute bindAttribute(const Model& model, NodeId node, const Attribute& attribute,
                             std::span<const NodeId> calls) {
    const auto* reference = std::get_if<Attribute::Reference>(&attribute.data);
    if (reference == nullptr)
        return {&attribute, node, {}};
    const auto referredTo = [&](const std::vector<Attribute>& list) {
        const auto found = std::ranges::find(list, reference->name, &Attribute::name);
        return found == list.end() ? nullptr : &*found;
    };
    if (const Attribute* given = calls.empty() ? nullptr : referredTo(model[calls.back()].attributes)) {
        const BoundAttribute bound =
            bindAttribute(model, calls.back(), *given, calls.first(calls.size() - 1));
        if (bound.attribute != nullptr)
            return bound;
    }
    const GraphId function = outermostGraph(model, model[node].graph);
    return {referredTo(model[function].defaults), {}, function};
}

} // namespace opscope
