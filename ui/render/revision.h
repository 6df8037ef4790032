#pragma once

#include "core/compose/vocabulary.h"
#include "core/diagram/outline.h"

namespace opscope {

/// A model with what the window works out about it once.
struct Revision {
    explicit Revision(ModelPtr loaded)
        : model(std::move(loaded)), outline(outlineOf(*model)), vocabulary(vocabularyOf(*model)) {}

    ModelPtr model;
    Outline outline;
    Vocabulary vocabulary;
};

using RevisionPtr = std::shared_ptr<const Revision>;

/// Anything that can be selected.
using Item = std::variant<std::monostate, NodeId, ValueId, GroupId>;

} // namespace opscope
