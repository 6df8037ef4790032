#pragma once

#include "core/layout/outline.h"
#include "core/query/vocabulary.h"

namespace opscope {

/// A model with what the window works out about it once.
struct Document {
    explicit Document(ModelPtr loaded)
        : model(std::move(loaded)), outline(outlineOf(*model)), vocabulary(vocabularyOf(*model)) {}

    ModelPtr model;
    Outline outline;
    Vocabulary vocabulary;
};

using DocumentPtr = std::shared_ptr<const Document>;

/// Anything that can be selected.
using Item = std::variant<std::monostate, NodeId, ValueId, GroupId>;

} // namespace opscope
