#pragma once

#include "core/infer/origin.h"

namespace opscope {

/// What `opscope shapes` prints: the types of the main graph's values, or where some sizes come from.
std::string shapesText(const Model& model);
std::string shapesJson(const Model& model);
std::string originsText(const Model& model, std::span<const SizeOrigin> origins);
std::string originsJson(const Model& model, std::span<const SizeOrigin> origins);

/// "The input 'mask'", or the mention of its node.
std::string subjectOf(const Model& model, const SizeOrigin::Step& step);

} // namespace opscope
