#pragma once

#include "core/learn/tour.h"
#include "ui/figures/figures.h"

namespace opscope {

/// A PDF with a slide for each step, and after an exercise one with its solution. It blocks.
Result<std::string> slidesOf(const Tour& tour, const RevisionPtr& revision,
                             const std::shared_ptr<LayoutEngine>& engine, const Control& control);

} // namespace opscope
