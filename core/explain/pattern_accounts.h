#pragma once

#include "core/explain/inquiry.h"
#include "core/match/find.h"
#include "core/match/pattern_machine.h"

namespace opscope {

/// Puts the fault of an attempt at `root` into words, with the edit that would forgive it. A Clause is taken
/// to be `contained` if there is a `leak`, else `where`.
Account accountOf(const Inquiry& inquiry, const CompiledPattern& pattern, Examiner& examiner,
                  const Attempt& attempt, NodeId root, std::optional<Leak> leak = {});

} // namespace opscope
