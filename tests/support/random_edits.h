#pragma once

#include "core/edit/attributes.h"
#include "core/edit/edit.h"
#include "core/graph/encoding.h"
#include "core/measure/npy.h"
#include "core/transform/assignment.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"

#include <random>

namespace opscope::testing {

/// An edit of any kind that is about something in the model. It may well be refused.
inline Edit randomEdit(const Model& model, std::mt19937& random) {
    const auto below = [&](std::size_t count) { return random() % count; };
    const auto pick = [&](const auto& list) -> const auto& { return list[below(list.size())]; };
    const Value& value = pick(model.values);
    if (model.nodes.empty() || model.mainGraph().inputs.empty())
        return Rename{value.name, "last"};
    const Node& node = pick(model.nodes);
    const std::string aim = below(2) == 0 ? queryForNodes(model, {&node.id, 1}) : "find " + node.type();
    switch (below(11)) {
    case 0: {
        const Value& input = model[pick(model.mainGraph().inputs)];
        ValueType type = input.type;
        if (!type.shape || type.shape->empty())
            return FoldShapes();
        type.shape->front() =
            below(3) == 0 ? Dimension{-1, "rows"} : Dimension{1 + static_cast<std::int64_t>(below(3))};
        return SetSizes{.inputs = {{input.name, type}}};
    }
    case 1: return FoldShapes();
    case 2:
        return Rename{value.name,
                      below(4) == 0 ? pick(model.values).name : "n\xff" + std::to_string(random())};
    case 3:
        return Rename{"#" + model.idText(node.id),
                      below(4) == 0 ? pick(model.nodes).name : std::to_string(random())};
    case 4: return SetOutputs{{value.name}, below(4) == 0 ? SetOutputs::Way::Replace : SetOutputs::Way::Add};
    case 5: return Bypass{aim};
    case 6: {
        const std::vector<SettableAttribute> attributes = settableAttributes(model, node.id);
        return SetAttribute{aim, attributes.empty() ? "axis" : pick(attributes).name,
                            pick(std::array{"0", "1", "-1", "0.5", "[1, 1]", "[2, 2]", "None"})};
    }
    case 7: {
        const fs::path file = scratchFile(std::to_string(random()) + ".npy");
        if (value.tensor && value.type.element == ElementType::Float32)
            must(saveNpy(model,
                         must(encodeTensor(ElementType::Float32, value.tensor->shape,
                                           std::array<Scalar, 1>{0.25})),
                         file)
                     .map([] { return true; }));
        return ReplaceWeight{value.name, file};
    }
    case 8:
        return ApplyRule{"find " + node.type() + "($a) replace Tanh($a)",
                         {.only = below(2) == 0 ? node.id : NodeId()}};
    case 9: return ConvertOpset{12 + static_cast<std::int64_t>(below(6))};
    default: return InlineCalls{below(2) == 0 ? aim : ""};
    }
}

} // namespace opscope::testing
