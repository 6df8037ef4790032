#pragma once

#include "core/trace/trace.h"

#include <set>

namespace opscope {

/// Asks a learner to predict the steps of a search, and keeps the score.
class Quiz {
public:
    struct Question {
        enum class Kind : std::uint8_t { NextNode, YesOrNo };

        Kind kind = Kind::NextNode;
        /// The step that is to be predicted.
        std::size_t place = 0;
        std::string text;
        /// The node that is asked about, or the reader of a weight that is; none where it would be the
        /// answer.
        NodeId subject;
        /// What has to be in view. It does not give the answer away.
        std::vector<NodeId> surroundings;
    };

    struct Feedback {
        bool isRight = false;
        /// What the step's own sentence will not tell. It may be empty.
        std::string remark;
    };

    explicit Quiz(std::shared_ptr<const Trace> trace) : trace_(std::move(trace)) {}

    const std::shared_ptr<const Trace>& trace() const { return trace_; }

    /// The first question about that step that has no answer yet. Where the search goes comes before whether
    /// the step passes. Most steps that only go back or take note have none.
    std::optional<Question> questionAbout(std::size_t place) const;
    Feedback answer(const Question& question, NodeId node);
    Feedback answer(const Question& question, bool isYes);

    std::size_t answered() const { return answered_.size(); }
    std::size_t right() const { return right_; }

private:
    Feedback score(const Question& question, Feedback feedback);

    std::shared_ptr<const Trace> trace_;
    std::set<std::pair<std::size_t, Question::Kind>> answered_;
    std::size_t right_ = 0;
};

} // namespace opscope
