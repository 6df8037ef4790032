#pragma once

#include "core/graph/model.h"
#include "core/query/syntax.h"

namespace opscope {

/// Python that asks PPQ's search engine the same of its `graph`, and does not raise where the query meets
/// something unknown. The model gives the spelling of types and the defaults of attributes, which PPQ lacks.
/// The error names what PPQ cannot ask.
Result<std::string> ppqCallOf(const Query& query, const Model& model);

} // namespace opscope
