#pragma once

#include "core/explain/examiner.h"
#include "core/explain/explain.h"

/// What explain() and the finders of near misses, one for each kind of query, pass between them.
namespace opscope {

/// A change to the query's text that may turn out to be a Fix.
struct TextEdit {
    std::string summary;
    TextRange range;
    std::string replacement;
};

/// A near miss in words: why it fails, which piece of the query does, and what might mend that.
struct Account {
    std::string reason;
    std::optional<TextRange> piece;
    std::optional<TextEdit> edit;
    /// What equal near misses share, where the reason holds the names of this one place.
    std::string gist;
};

/// A candidate for the list of near misses. Its wording is slow to make, so that waits until it is listed.
struct Suspect {
    NearMiss miss;
    std::function<Account()> account;
    /// It stays on the list even where it overlaps a closer miss.
    bool standsAlone = false;
    /// So little of the query holds that it is told only of a node that was asked about.
    bool isLoose = false;
};

/// The state of one call of explain().
struct Inquiry {
    const Model& model;
    const Answer& answer;
    std::string_view text;
    /// If set, a finder adds at least one suspect that involves it.
    NodeId node;
    const Control& control;
    bool withoutConstants = false;
    /// By node index: whether it is in the answer.
    std::vector<bool> isMatched;
    std::vector<Suspect> suspects;
    bool complete = true;
    /// For predicates without labels.
    Examiner examiner{model, reading()};

    Reading reading(Strictness strictness = {}) const {
        return {strictness, nullptr, answer.analyses(), withoutConstants};
    }

    /// Empty where there is no text.
    std::string_view textOf(TextRange range) const {
        return range.end <= text.size() ? text.substr(range.begin, range.end - range.begin) : "";
    }
};

Result<void> findMisses(Inquiry& inquiry, const WalkQuery& query);
Result<void> findMisses(Inquiry& inquiry, const FindQuery& query);
Result<void> findMisses(Inquiry& inquiry, const RepeatQuery& query);
Result<void> findMisses(Inquiry& inquiry, const GraphQuery& query);
Result<void> findMisses(Inquiry& inquiry, const SearchQuery& query);

} // namespace opscope
