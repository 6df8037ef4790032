#pragma once

#include "core/compose/vocabulary.h"
#include "core/diagram/architecture.h"
#include "core/diagram/retouches.h"

namespace opscope {

/// A model with what the window works out about it once.
struct Revision {
    explicit Revision(ModelPtr loaded, const Control& control = {})
        : model(std::move(loaded)), architecture(*model, control), vocabulary(vocabularyOf(*model)) {}

    ModelPtr model;
    Architecture architecture;
    /// A view may have more groups than these.
    const Outline& outline = *architecture.modules;
    Vocabulary vocabulary;
};

using RevisionPtr = std::shared_ptr<const Revision>;

} // namespace opscope
