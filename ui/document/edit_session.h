#pragma once

#include "ui/document/match_session.h"

#include <deque>

namespace opscope {

/// Makes the edits that the user asks for in the background, one after the other, and pushes each.
class EditSession : public QObject {
    Q_OBJECT

public:
    /// Is given the error as a sentence, or an empty text. Without one, an error goes to the banner.
    using WhenDone = std::function<void(const QString& error)>;
    /// Makes an edit from a query.
    using Aimed = std::function<Edit(const std::string& query)>;

    EditSession(Revisions& revisions, const QuerySession& query, const MatchSession& match, Notices& notices);

    /// All or none of them.
    void apply(std::vector<Edit> edits, WhenDone whenDone = {});
    void applyTo(std::vector<NodeId> nodes, Aimed edit, WhenDone whenDone = {});
    /// The step keeps the query's text where that will find the same again.
    void applyToMatches(Aimed edit, WhenDone whenDone = {});
    /// Undoes one step of the history, unless a later one needs it.
    void takeBack(std::size_t step);

    /// Whether the matches are those of the query as it stands, and all of them.
    bool canEditMatches() const;

    JobRunner& jobs() { return jobs_; }

private:
    struct Request {
        std::function<Result<PreparedEdit>(const PreparedEdit::Base&, const Control&)> prepare;
        WhenDone whenDone;
    };

    void applyAimed(std::vector<NodeId> nodes, std::string preferred, Aimed edit, WhenDone whenDone);
    void enqueue(Request request);
    void startNext();
    void finish(const Result<PreparedEdit>& prepared);

    Revisions& revisions_;
    const QuerySession& query_;
    const MatchSession& match_;
    Notices& notices_;
    /// The first is under way.
    std::deque<Request> requests_;
    bool isPushing_ = false;
    JobRunner jobs_;
};

} // namespace opscope
