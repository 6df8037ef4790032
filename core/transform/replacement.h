#pragma once

#include "core/io/blueprint.h"
#include "core/transform/names.h"

namespace opscope {

/// What takes the place of one match.
struct Replacement {
    NodeId root;
    /// The root's outputs that it gives, the matched one first.
    std::vector<ValueId> values;
    /// For a target that is just a label: the value to read instead. It has no nodes then.
    ValueId existing;
    /// Producers first; the last one gives `values`.
    std::vector<NewNode> nodes;
    /// They go to the main graph. Replacements that share one each list it.
    std::vector<NewWeight> weights;
    OpsetImports imports;
    /// Whether ONNX cannot infer through a new node, so that the types of `values` have to be stored.
    bool hidesTypes = false;
    /// Whether the rank of the matched value is known, and known to stay.
    bool keepsRank = false;
};

struct Reconnected {
    Blueprint blueprint;
    /// How many of the replacements changed something.
    std::size_t applied = 0;
};

/// Puts replacements with distinct roots into a model. What is still read stays, what became dead goes, and
/// pinned values keep their names. `names` holds all of the model's value names.
Reconnected reconnect(const ModelPtr& model, std::vector<Replacement> replacements, FreshNames& names,
                      bool freezesInputs);

/// Takes out those of `suspects` that nothing reads, and all that only they need. Where `start` has outputs
/// of its own, that includes the model's inputs.
Blueprint withoutUnread(Blueprint start, std::span<const ValueId> suspects);

} // namespace opscope
