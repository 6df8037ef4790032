#pragma once

#include "core/compose/vocabulary.h"

namespace opscope {

struct Suggestion {
    std::string text;
    std::string help;
};

struct Completion {
    /// The part of a word before the cursor, which a suggestion replaces.
    TextRange replaced;
    std::vector<Suggestion> suggestions;
};

/// What may be typed at the byte offset `cursor` of a query that need not be valid.
Completion complete(std::string_view text, std::size_t cursor, const Vocabulary& vocabulary,
                    const std::vector<Suggestion>& otherNames = {});

} // namespace opscope
