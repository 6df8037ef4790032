#include "ui/transform/model_history.h"

#include <algorithm>

namespace opscope {

namespace {

class Step : public QUndoCommand {
public:
    Step(ModelSession& session, std::vector<RewriteStep>& done, RewriteStep step, RevisionPtr after)
        : QUndoCommand("rewrite"),
          session_(session),
          done_(done),
          step_(std::move(step)),
          before_(session.revision()),
          after_(std::move(after)) {}

    void undo() override {
        done_.pop_back();
        session_.revise(before_);
    }

    void redo() override {
        done_.push_back(step_);
        session_.revise(after_);
    }

private:
    ModelSession& session_;
    std::vector<RewriteStep>& done_;
    RewriteStep step_;
    RevisionPtr before_;
    RevisionPtr after_;
};

} // namespace

ModelHistory::ModelHistory(Session& session) : session_(session) {
    connect(&session.model, &ModelSession::changed, this, [this] {
        if (!session_.model.isRevision()) {
            saved_ = {session_.model.revision()->model};
            steps_.clear();
            // Undoing a rewrite would bring back another file's model.
            if (std::exchange(hasSteps_, false))
                session_.query.undoStack().clear();
        }
        emit modifiedChanged();
    });
}

void ModelHistory::push(const RevisionPtr& revision, const RewriteStep& step) {
    hasSteps_ = true;
    session_.query.undoStack().push(new Step(session_.model, steps_, step, revision));
}

bool ModelHistory::isModified() const {
    const RevisionPtr& revision = session_.model.revision();
    return revision &&
           std::ranges::none_of(saved_, [&](const auto& model) { return model.lock() == revision->model; });
}

void ModelHistory::noteSaved(const ModelPtr& model) {
    // Saving again may replace the file of the rewrite that was saved before, so only the loaded model stays.
    saved_.resize(1);
    saved_.emplace_back(model);
    emit modifiedChanged();
}

} // namespace opscope
