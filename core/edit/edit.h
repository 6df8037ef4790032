#pragma once

#include "core/edit/correspondence.h"
#include "core/transform/rewrite.h"

namespace opscope {

/// One change to a model, with all that it takes to make it again.
struct Edit {
    /// The text of a `find … replace …` query.
    std::string rule;
    RewriteOptions options;
};

struct Edited : Rewritten {
    /// From the source to `model`.
    Correspondence correspondence;
};

Result<Edited> applyEdit(const ModelPtr& model, const Edit& edit, const Control& control = {});

/// As a JSON object, which docs/formats.md describes.
std::string encodeEdit(const Edit& edit);
Result<Edit> decodeEdit(std::string_view json);

} // namespace opscope
