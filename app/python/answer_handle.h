#pragma once

#include "app/python/model_handle.h"
#include "app/python/walk_paths.h"
#include "core/match/answer.h"

namespace opscope::python {

/// What Python knows as an Answer: a sequence of matches or of paths. A search is one match.
struct AnswerHandle {
    static AnswerHandle of(const ModelHandle& model, GivenQuery query);

    BigCount size() const;
    bool isEmpty() const { return answer->count() == 0; }
    nb::list entries(const BigCount& first, std::size_t most) const;

    /// Of the operators, or of those who play a role.
    Table table(const Word& role, const OneOrMore<std::string>& columns) const;
    /// Of the matches; for a walk or a search, the same as table().
    Table summary() const;

    ModelHandle model;
    /// Without Constants if the query is.
    ItemsPtr items;
    std::shared_ptr<const GivenQuery> query;
    std::shared_ptr<const Answer> answer;
    /// Only for a walk.
    std::optional<WalkPaths> paths;
};

/// What Python knows as a Match.
struct MatchHandle {
    NodeId root() const { return match != nullptr ? match->root : nodes.front(); }

    std::shared_ptr<const AnswerHandle> whole;
    /// From 0.
    BigCount place;
    std::vector<NodeId> nodes;
    /// Null for a path or a search.
    const Match* match = nullptr;
};

/// Other files add methods to these two classes.
template <typename Handle>
nb::class_<Handle> classOf() {
    return nb::borrow<nb::class_<Handle>>(nb::type<Handle>());
}

} // namespace opscope::python
