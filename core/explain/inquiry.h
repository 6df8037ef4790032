#pragma once

#include "core/explain/explain.h"

/// What explain() and the finders of near misses, one for each kind of query, pass between them.
namespace opscope {

/// A change to the query's text that may turn out to be a Fix.
struct TextEdit {
    std::string summary;
    TextRange range;
    std::string replacement;
};

struct Account {
    std::string reason;
    std::optional<TextRange> piece;
    std::optional<TextEdit> edit;
};

/// A near miss whose words are only made if it is listed.
struct Suspect {
    NearMiss miss;
    std::function<Account()> account;
    /// It stays on the list even where it overlaps a match or a closer miss.
    bool standsAlone = false;
};

struct Inquiry {
    const Model& model;
    const Answer& answer;
    std::string_view text;
    /// If set, a finder adds at least one suspect that involves it.
    NodeId node;
    const Control& control;
    /// By node index: whether it is in the answer.
    std::vector<bool> isMatched;
    std::vector<Suspect> suspects;
    bool complete = true;

    Reading reading(Strictness strictness = {}) const { return {strictness, nullptr, answer.analyses()}; }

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
