#pragma once

#include "core/base/control.h"
#include "core/blocks/block.h"

namespace opscope {

class Answer;

/// The matches of the library's patterns for architecture. They may overlap. Once stopped, it gives some.
std::vector<Block> findKnownBlocks(const Model& model, const Control& control = {});

/// A block for each match; for a walk or a search, for each connected part of the answer. `pattern` is the
/// query's name in the library, if it has one. Without a title, matches are numbered.
std::vector<Block> blocksOf(const Answer& answer, const std::string& title = {},
                            std::string_view pattern = {});

/// A block without nodes that has this title, and the term and role of the known block with that term.
Block blockCalled(std::string title, std::string_view term);

} // namespace opscope
