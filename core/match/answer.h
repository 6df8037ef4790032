#pragma once

#include "core/match/big_count.h"
#include "core/match/cone.h"
#include "core/match/matches.h"
#include "core/match/walk.h"

namespace opscope {

/// What a query of any kind finds in a model.
class Answer {
public:
    /// The model must outlive the answer. Its free dimensions have no sizes.
    static Result<Answer> run(const Model& model, const Query& query, const Control& control = {});
    /// At the sizes of `offered`, which the answer keeps alive. A rule is matched at no given sizes.
    static Result<Answer> run(const AnalysesPtr& offered, const Query& query, const Control& control = {});

    const Model& model() const { return *analyses_->model(); }
    const AnalysesPtr& analyses() const { return analyses_; }
    QueryKind kind() const { return kind_; }
    bool isWithoutConstants() const { return isWithoutConstants_; }
    /// A walk's opset or all the matches' nodes, in file order; for a search, in visiting order.
    const std::vector<NodeId>& nodes() const;
    /// Each is null for the other kinds.
    const Walk* walk() const { return std::get_if<Walk>(&found_); }
    const Matches* matches() const { return std::get_if<Matches>(&found_); }
    const Cone* cone() const { return std::get_if<Cone>(&found_); }

    /// The number of matches, or of nodes for a walk or a search.
    std::size_t count() const { return matches() != nullptr ? matches()->list.size() : nodes().size(); }
    /// False if a limit cut the search short, or if it needed something that could not be had.
    bool complete() const { return !reachedLimit() && gaps_.empty(); }
    bool reachedLimit() const { return matches() != nullptr && matches()->reachedLimit; }
    const std::vector<std::string>& gaps() const { return gaps_; }
    /// A sentence with the causes; empty if it is complete.
    std::string whyIncomplete() const;

    /// The nodes of a match, or of a walk's path, counting from 1. A search is one match.
    Result<std::vector<NodeId>> pick(const BigCount& number, const Control& control = {}) const;

private:
    using Found = std::variant<Walk, Matches, Cone>;

    Answer(AnalysesPtr analyses, const Query& query, Found found, std::vector<std::string> gaps);

    AnalysesPtr analyses_;
    QueryKind kind_;
    bool isWithoutConstants_;
    Found found_;
    std::vector<NodeId> matchedNodes_;
    std::vector<std::string> gaps_;
};

/// What the query of a `let` finds. It is run once for each model.
Result<std::shared_ptr<const InnerAnswer>> innerAnswerOf(const InnerQuery& inner, const Analyses& analyses,
                                                         const Control& control = {});

/// What to tell the user of an answer that reached a limit, has gaps, or both.
std::string incompleteNotice(bool reachedLimit = true, std::vector<std::string> gaps = {});

} // namespace opscope
