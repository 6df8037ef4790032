#include "ui/query/similar_session.h"

#include "ui/render/strings.h"

namespace opscope {

SimilarSession::SimilarSession(const Revisions& revisions, QuerySession& query, Notices& notices)
    : revisions_(revisions), query_(query), notices_(notices) {
    connect(&revisions, &Revisions::aboutToChange, this, [this] {
        jobs_.cancel();
        nodes_.clear();
    });
}

void SimilarSession::find(std::vector<NodeId> nodes) {
    jobs_.start([this, sized = revisions_.sizedModel(), nodes = std::move(nodes),
                 likeness = likeness_](const Job& job) {
        job.post([this, nodes, text = similarQuery(*sized, nodes, likeness, job.control)] {
            if (!text) {
                emit notices_.failed(asSentence(text.error().message));
                return;
            }
            nodes_ = nodes;
            text_ = toQt(*text);
            query_.edit(text_);
            emit written();
        });
    });
}

void SimilarSession::setLikeness(Likeness likeness) {
    likeness_ = likeness;
    if (nodeCount() > 0)
        find(nodes_);
}

} // namespace opscope
